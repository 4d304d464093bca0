"""JUnit XML: a suite for each pair, with a case for each check and for each finding."""

from collections import Counter
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from attrcheck.formats import escaping, sentences, wording
from attrcheck.formats.escaping import printable
from attrcheck.model.report import PairResult
from attrcheck.rules.catalogue import RULES

_COUNTED = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}


def render(results: Sequence[PairResult], verbose: bool) -> str:
    root = Element("testsuites", name="attrcheck")
    root.extend([_suite(result, verbose) for result in results])
    _number_namesakes(root)
    for element in (root, *root):
        element.attrib.update({name: str(len(element.findall(f".//{tag}"))) for name, tag in _COUNTED.items()})
    indent(root)
    return '<?xml version="1.0" encoding="utf-8"?>\n' + str(tostring(root, encoding="us-ascii"), "ascii") + "\n"


def _number_namesakes(root: Element) -> None:
    """GitLab keeps only one of two cases with the same class and name."""
    seen: Counter[tuple[str, str]] = Counter()
    for case in root.iter("testcase"):
        identity = case.attrib["classname"], case.attrib["name"]
        seen[identity] += 1
        if seen[identity] > 1:
            case.attrib["name"] += f" #{seen[identity]}"


def _suite(result: PairResult, verbose: bool) -> Element:
    title = printable(wording.title(result))
    suite = Element("testsuite", name=title)

    def case(name: str) -> Element:
        return SubElement(suite, "testcase", classname=title, name=printable(name))

    if result.error:
        SubElement(case("pair"), "error", message=printable(result.error))
    elif result.is_incomplete:
        SubElement(case("pair"), "error", message=f"incomplete: {wording.INCOMPLETE}")
    elif result.pair.is_package and result.ok:
        case("package")
    failing = [*result.failing, *(each.finding for each in result.inherited if not each.finding.allowed)]
    failing_checks = {RULES[finding.rule].check for finding in failing}
    for check in (check for check in result.compared if check not in failing_checks):
        SubElement(case(check), "system-out").text = wording.coverage(result, check)
    for finding in result.findings if verbose else result.failing:
        element = case(f"{finding.rule}: {wording.subject(result, finding)}")
        if finding.file:
            element.attrib.update(file=printable(finding.file), line=str(finding.line))
        what_next = wording.what_next(result, finding)
        if finding.allowed:
            SubElement(element, "system-out").text = printable(f"{what_next[0]} ({wording.graded(finding)})")
            continue
        details = wording.details(result, finding) + what_next
        message = printable(f"{wording.graded(finding)}: {details[0]}")
        failure = SubElement(element, "failure", type=finding.rule, message=message)
        failure.text = escaping.defuse("\n".join(map(printable, details)))
    for each in result.uncompared:
        SubElement(
            case(f"uncompared {each.check}: {each.member}"),
            "skipped",
            message=printable(sentences.why(result.pair, each)),
        )
    for lead in result.leads:
        SubElement(case(f"other twins: {lead.member}"), "skipped", message=printable(f"{lead.left} vs {lead.right}"))
    return suite
