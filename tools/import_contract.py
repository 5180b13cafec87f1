"""Contracts that import-linter's own kinds cannot state."""

import sys
from graphlib import CycleError, TopologicalSorter

from grimp import ImportGraph
from importlinter import Contract, ContractCheck, fields, output


class ThirdParty(Contract):
    """The package imports only the standard library, rpsls itself and what is allowed."""

    package = fields.StringField()
    allowed = fields.SetField(subfield=fields.StringField())
    #: Single imports, each written as ``importer -> imported``.
    also_allowed = fields.SetField(subfield=fields.StringField())

    def check(self, graph: ImportGraph, verbose: bool) -> ContractCheck:
        allowed = self.allowed | sys.stdlib_module_names
        found = {
            f"{importer} -> {imported}"
            for importer in (self.package, *graph.find_descendants(self.package))
            for imported in graph.find_modules_directly_imported_by(importer)
            if imported not in allowed and not imported.startswith("rpsls")
        }
        forbidden = sorted(found - self.also_allowed)
        return ContractCheck(kept=not forbidden, metadata={"forbidden": forbidden})

    def render_broken_contract(self, check: ContractCheck) -> None:
        for line in check.metadata["forbidden"]:
            output.print_error(line)


class NoCircles(Contract):
    """No module leads back to itself, even by an import in a function or for a type checker."""

    def check(self, graph: ImportGraph, verbose: bool) -> ContractCheck:
        imports = {
            module: graph.find_modules_directly_imported_by(module) for module in graph.modules
        }
        try:
            TopologicalSorter(imports).prepare()
        except CycleError as error:
            return ContractCheck(kept=False, metadata={"circle": error.args[1]})
        return ContractCheck(kept=True)

    def render_broken_contract(self, check: ContractCheck) -> None:
        output.print_error(" -> ".join(reversed(check.metadata["circle"])))
