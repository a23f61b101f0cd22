"""Isolated runs, reference images and frozen releases."""

from benchproof_release._freeze import check_release, freeze
from benchproof_release._policy import ReleasePolicy
from benchproof_release._recipe import Recipe

__all__ = ["Recipe", "ReleasePolicy", "check_release", "freeze"]
