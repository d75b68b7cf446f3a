#!/usr/bin/env python3
"""loopsplit-report. make joins the files of tools/report into one script, so they share one namespace."""

PACKAGE_VERSION = "@VERSION@"
