"""cvc5's answer to a script. As a program, it reads the script and prints that answer."""

import sys

METHODS = {
    # Quick on most obligations, but it never settles some polynomial identities.
    "linearisation": {"nl-cov": "false", "nl-ext": "full", "nl-ext-tplanes": "true"},
    # Complete over the reals. It can overrun a time limit, so it needs a process of its own.
    "coverings": {"nl-cov": "true", "nl-ext": "none"},
}
_ALWAYS = {
    "strict-parsing": "true",
    "pp-assert-max-sub-size": "1000",  # so that an equation removes its unknown, however long
}


def answer(script: str, method: str, seconds: float) -> str:
    import cvc5

    solver = cvc5.Solver(cvc5.TermManager())
    limit = {"tlimit-per": str(max(1, int(1000 * seconds)))}
    for name, value in {**_ALWAYS, **limit, **METHODS[method]}.items():
        solver.setOption(name, value)
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, script, "obligation")
    output = ""
    while not (command := parser.nextCommand()).isNull():
        output += command.invoke(solver, parser.getSymbolManager())
    return output.strip()


if __name__ == "__main__":
    print(answer(sys.stdin.read(), sys.argv[1], float(sys.argv[2])))
