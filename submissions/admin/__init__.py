from submissions.admin import contestants, entries

__all__ = ["contestants", "entries"]
