"""The Tune page, with a module for each tab that needs one."""
