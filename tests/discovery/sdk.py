"""A small package of twins, and what its JSON report says."""

import json

from tests.support import spell

CLIENT = """
class Client:
    def __init__(self): self.indices = Indices()
    def get(self, key, timeout=5): ...
class AsyncClient:
    def __init__(self): self.indices = AsyncIndices()
    async def get(self, key, timeout=5): ...
class Indices:
    def create(self, name): ...
class AsyncIndices:
    async def create(self, name): ...
"""
HEAD = 'version: 2\nasync-side: right\ntwins: {"sdk.**.*": "sdk.**.Async*"}\n'


def twins(name, left="def get(self): ...", right="async def get(self): ...", bases=("", "")):
    return f"class {name}({bases[0]}):\n    {left}\nclass Async{name}({bases[1]}):\n    {right}\n"


def write(project, modules, allowlist=HEAD):
    """`modules` are paths inside the package `sdk`, less their suffix. Each folder gets an `__init__.py`."""
    for name, source in modules.items():
        path = project.write(f"sdk/{name}.py", source)
        for folder in path.parents[: name.count("/") + 1]:
            (folder / "__init__.py").touch()
    if allowlist:
        project.write("allowlists/sdk.yaml", allowlist)


def report(project, *arguments, **options):
    return json.loads(project.run("diff", "--format", "json", *arguments, **options).stdout)["pairs"]


def pairs(project, *arguments, **options):
    return [f"{each['left']} {each['right']}" for each in report(project, *arguments, **options) if each["left"]]


def failing(project, *arguments, **options):
    """As `rule Class.member(parameter)`."""
    return [
        spell({**finding, "member": f"{pair['class']}.{finding['member']}" if "class" in pair else finding["member"]})
        for pair in report(project, *arguments, **options)
        for finding in pair["findings"]
        if not finding["allowed"]
    ]


def unread(project, *arguments, **options):
    own = [each for each in report(project, *arguments, **options) if not each["left"]]
    return {each["member"]: each["why"] for pair in own for each in pair["uncompared"]}
