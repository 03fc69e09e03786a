from django.apps import AppConfig
from django.db.models.signals import post_save


class ArenaConfig(AppConfig):
    name = "arena"

    def ready(self) -> None:
        from arena import pools
        from submissions.listing import listing_changed

        listing_changed.connect(pools.follow_listing)
        post_save.connect(pools.follow_rendering, "submissions.Entry")
