"""Word's equations (Office Math), written on one line."""

from collections.abc import Callable
from xml.etree.ElementTree import Element

from antilogy.formats.documents import notation
from antilogy.formats.office import attribute, local_name


def equation_part(element: Element, read: Callable[[Element], str]) -> str | None:
    """None for an element that only holds others. `read` gives the text of what is inside one."""

    def parts(name: str) -> list[str]:
        return [read(part) for part in element.iterfind(f"{{*}}{name}")]

    def part(name: str) -> str:
        return "".join(parts(name))

    def setting(name: str, default: str) -> str:
        return attribute(element.find(f"{element.tag}Pr/{{*}}{name}"), default=default)

    def scripts() -> str:
        return notation.index(part("sub")) + notation.exponent(part("sup"))

    match local_name(element.tag):
        case "f":
            return notation.fraction(part("num"), part("den"))
        case "sSub" | "sSup" | "sSubSup":
            return part("e") + scripts()
        case "sPre":
            return scripts() + part("e")
        case "rad":
            return notation.root(part("e"), part("deg"))
        case "d":
            inside = setting("sepChr", "|").join(parts("e"))
            return setting("begChr", "(") + inside + setting("endChr", ")")
        case "nary":
            return f"{setting('chr', '∫')}{scripts()} {part('e')}"
        case "func":
            return f"{part('fName')} {notation.term(part('e'))}"
        case "limLow":
            return part("e") + notation.index(part("lim"))
        case "limUpp":
            return part("e") + notation.exponent(part("lim"))
        case "acc":
            return part("e") + setting("chr", "\u0302")
        case "bar":
            return part("e") + "\u0305"
        case "m":
            return "; ".join(parts("mr"))
        case "mr":
            return ", ".join(parts("e"))
        case "eqArr":
            return "; ".join(parts("e"))
        case "oMathPara":
            return "; ".join(parts("oMath"))
    return None
