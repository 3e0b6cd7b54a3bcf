"""Runs a stranger's Python behind walls, and brings back nothing but JSON.

    owner     the caller's process                                  owner.py, launch.py, command.py
    bwrap     started through unroot.py if the owner is root
    keeper    ends everything when the owner or the parent goes     keeper.py
    parent    imports once, then forks and watches the children     parent.py, usage.py
    child     one call, in namespaces of its own                    child.py, syscalls.py

Only a child runs untrusted code, and the processes above it do not exist as far as it can see.
A template is a sandbox whose parent forks new keepers in place of children: templates.py, copier.py.
"""

from equivalence.sandbox.limits import Limits
from equivalence.sandbox.owner import Sandbox
from equivalence.sandbox.probe import missing_sandbox
from equivalence.sandbox.reply import Ending, Reply
from equivalence.sandbox.templates import Templates

__all__ = ["Ending", "Limits", "Reply", "Sandbox", "Templates", "missing_sandbox"]
