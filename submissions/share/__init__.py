"""Share images: the picture that stands for a page when its link is posted."""
