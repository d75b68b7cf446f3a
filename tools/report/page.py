"""--html: the report as one page that needs no other file."""

import base64
import hashlib
import os

from . import PACKAGE_VERSION
from .fields import InputError
from .measurement import replace_file
from .output import Report
from .packing import packed
from .page_answer import answer_object
from .page_loops import loop_objects

# make puts the files that tools/tools.am names in place of these three words.
PAGE_MARKUP = r"""
@MARKUP@
"""
PAGE_STYLE = r"""
@STYLE@
"""
PAGE_SCRIPT = r"""
"use strict";
@SCRIPTS@
"""


def permission_for(code: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()}'"


def as_page(report: Report) -> str:
    loops = loop_objects(report)
    data = packed({"answer": answer_object(report, loops), "loops": loops})
    policy = (f"default-src 'none'; script-src {permission_for(PAGE_SCRIPT)}; style-src {permission_for(PAGE_STYLE)}; "
              "img-src data:; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'")
    return PAGE_MARKUP.lstrip().format(policy=policy, style=PAGE_STYLE, script=PAGE_SCRIPT, data=data, version=PACKAGE_VERSION)


def write_page(report: Report, path: str) -> None:
    """The page takes the place of the file, which must therefore be no folder, device or link."""
    target = os.path.realpath(path) if os.path.islink(path) else path
    if not target or os.path.exists(target) and not os.path.isfile(target):
        raise InputError(f"--html needs the name of a regular file, and not '{path}'")
    replace_file(target, as_page(report))
