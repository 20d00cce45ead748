"""Translates npm's commands for Yarn, pnpm and Bun."""

import re

_COMMAND = re.compile(
    r"(?:^|(?<=&&)|(?<=\|\|)|(?<=;))([ \t$]*+)(np[mx](?>[ \t]++[^\s&|;#]++)++)", re.MULTILINE
)
_ALIASES = {
    **dict.fromkeys(("i", "add"), "install"),
    **dict.fromkeys(("un", "rm", "r", "remove"), "uninstall"),
    **dict.fromkeys(("up", "upgrade"), "update"),
    **{"create": "init", "run-script": "run", "t": "test", "list": "ls", "x": "exec"},
}
_VERBS = {
    # npm's: Yarn's, pnpm's and Bun's.
    "install": ("yarn install", "pnpm install", "bun install"),
    "install NAME": ("yarn add", "pnpm add", "bun add"),
    "ci": (
        "yarn install --frozen-lockfile",
        "pnpm install --frozen-lockfile",
        "bun install --frozen-lockfile",
    ),
    "uninstall": ("yarn remove", "pnpm remove", "bun remove"),
    "update": ("yarn upgrade", "pnpm update", "bun update"),
    "run": ("yarn run", "pnpm run", "bun run"),
    "start": ("yarn start", "pnpm start", "bun start"),
    "test": ("yarn test", "pnpm test", "bun run test"),
    "init": ("yarn init", "pnpm init", "bun init"),
    "init NAME": ("yarn create", "pnpm create", "bun create"),
    "exec": ("yarn run", "pnpm exec", "bun x"),
    "npx": ("yarn dlx", "pnpm dlx", "bun x"),
    "ls": ("yarn list", "pnpm ls", "bun pm ls"),
    "pack": ("yarn pack", "pnpm pack", "bun pm pack"),
    **{
        verb: (f"yarn {verb}", f"pnpm {verb}", f"bun {verb}")
        for verb in ("link", "unlink", "outdated", "publish")
    },
}
_FLAGS = {"--save-dev": "--dev", "-D": "--dev", "--save-exact": "--exact", "-E": "--exact"}
_FLAGS |= {"--save-optional": "--optional", "-O": "--optional", "--save-peer": "--peer"}
"""The names that Yarn and Bun have for npm's flags. pnpm uses npm's."""


def translate_commands(code: str, manager: str) -> str:
    """Rewrite npm's commands for another package manager.

    A command that the other package manager lacks stays npm's, which still works.
    """
    return _COMMAND.sub(lambda match: match[1] + (_translate(match[2].split(), manager) or match[2]), code)


def _translate(words: list[str], manager: str) -> str | None:
    verb, *arguments = words if words[0] == "npx" else words[1:]
    verb = _ALIASES.get(verb, verb)
    has_name = any(not word.startswith("-") for word in arguments)
    forms = (_VERBS.get(f"{verb} NAME") if has_name else None) or _VERBS.get(verb)
    if not forms:
        return None
    command = forms[("yarn", "pnpm", "bun").index(manager)]
    if verb in ("install", "uninstall", "update"):
        arguments = [word for word in arguments if word not in ("--save", "-S", "--save-prod")]
        if manager != "pnpm":
            arguments = [_FLAGS.get(word, word) for word in arguments]
        if manager == "yarn" and {"-g", "--global"} & set(arguments):
            command = command.replace("yarn", "yarn global")
            arguments = [word for word in arguments if word not in ("-g", "--global")]
    elif verb != "npx" and "--" in arguments:
        arguments.remove("--")  # Only npm needs it to pass options on.
    if verb == "init" and manager == "yarn":
        arguments = [word.removesuffix("@latest") for word in arguments]
    return " ".join([command, *arguments])
