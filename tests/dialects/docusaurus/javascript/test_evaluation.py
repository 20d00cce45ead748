"""Values from JavaScript and TypeScript. The expected ones are what Node gives."""

import random

import pytest

from docstrata.core.findings import Failure
from docstrata.dialects.docusaurus.javascript.modules import read_data

KNOWN = {
    "{a: 1, 'b c': [true, null,], 3: -0x10, /* note */ ['k' + 1]: 1_0.5}": {
        "a": 1,
        "b c": [True, None],
        "3": -16,
        "k1": 10.5,
    },
    r"['it\'s', '\u00e9\x41\u{1F600}\ud83d\ude00', `a\n${1 + 1}$`]": ["it's", "éA😀😀", "a\n2$"],
    "[...['a'], ...(false ? ['b'] : []), 0 || 'c', 0 ?? 'd', [] && 'e']": ["a", "c", 0, "e"],
    "{...{a: 1, b: 2}, b: 3, ...(false && {c: 4})}": {"a": 1, "b": 3},
    "['a', 'b'].map((id, i) => `x/${id}${i}`)": ["x/a0", "x/b1"],
    "['a', null, false, 'b'].filter(Boolean).concat('c', ['d']).slice(1).join()": "b,c,d",
    "[['b'], ['a']].flat().sort().flatMap(x => [x, x.toUpperCase()])": ["a", "A", "b", "B"],
    "[3, 10, 1].sort((a, b) => a - b).reverse().reduce((sum, n) => sum + n, '')": "1031",
    "Object.fromEntries(Object.entries({a: 1}).map(([k, v]) => [k + k, v * 2]))": {"aa": 2},
    "(({a, b: {c = 5}, ...rest}, [, d], ...more) => [a, c, rest, d, more])({a: 1, b: {}, z: 2}, [3, 4], 6)": [
        1,
        5,
        {"z": 2},
        4,
        [6],
    ],
    "['/a/a/'.replace('a', 'b'), 'a b  c'.replace(/\\s+/g, '-'), '/x/'.replace(/\\/$/, '')]": [
        "/b/a/",
        "a-b-c",
        "/x",
    ],
    "[({}).a?.b, typeof 'x', 1 === '1', 'ab'.length, ['a'][1], 'a' in {a: 1}]": [
        None,
        "string",
        False,
        2,
        None,
        True,
    ],
    "(() => { const all = []; for (const n of [1, 2, 3, 4]) { if (n === 2) continue; if (n > 3) break; all.push(n) }"
    " return all })()": [1, 3],
    "['a', 'z'].map(x => { switch (x) { case 'a': case 'b': return 1; default: return 2 } })": [1, 2],
    "(() => { let n = 1; n += 2; n++; const o = {}; o.n = n; o['m'] ??= 7; return o })()": {"n": 4, "m": 7},
}

# Each with the expression that the message must name.
UNKNOWN = {
    "module.exports = [process.env.EXTRA]": "process.env.EXTRA",
    "const beta = process.env.BETA === '1'; module.exports = beta ? ['a'] : []": "process.env.BETA",
    "const fs = require('fs'); module.exports = fs.readdirSync('docs')": "fs.readdirSync('docs')",
    "const a = []; if (ready()) a.push('x'); module.exports = a": "ready()",
    "const a = []; list().forEach(x => a.push(x)); module.exports = a": "list().forEach(x => a.push(x))",
    "const a = []; for (const x of list()) a.push(x); module.exports = a": "list()",
    "const a = []; while (a.length < 2) a.push('x'); module.exports = a": "while (a.length < 2) a.push('x');",
    "const a = {}; extend(a); module.exports = a": "extend(a)",
    "let a = 'x'; ready() && (a = 'y'); module.exports = [a]": "ready()",
    "function f() { if (ready()) return ['a']; return ['b'] } module.exports = f()": "ready()",
    "module.exports = {a: [], ...more()}": "more()",
    "module.exports = [[...more(), 'a'].slice(1)]": "more()",
    "module.exports = [[...more()].length]": "more()",
    "module.exports = ['a'].filter(x => wanted(x))": "wanted(x)",
    "module.exports = [`v${version}`]": "version",
    "module.exports = {a: () => 1}": "() => 1",
    "module.exports = require('./gone')": "require('./gone')",
    "module.exports = ['aa'.replace(/(a+)+b/, '')]": "/(a+)+b/",
}


def read(project, files, name="main.js"):
    project.write(files)
    return read_data(project.root / name, project.root, project.root, "write it out")


@pytest.mark.parametrize("expression", KNOWN)
def test_expressions(project, expression):
    assert read(project, {"main.js": f"module.exports = [{expression}]"}) == [KNOWN[expression]]


@pytest.mark.parametrize("code", UNKNOWN)
def test_what_needs_running_is_named_and_never_guessed(project, code):
    with pytest.raises(Failure) as caught:
        read(project, {"main.js": "// first line\n" + code})
    finding = caught.value.findings[0]
    assert (finding.file, finding.line, finding.mend) == ("main.js", 2, "write it out")
    assert finding.message.startswith(f"`{UNKNOWN[code]}`")


def test_imports_of_both_kinds_and_typescript(project):
    files = {
        "main.ts": """
            import type {Config} from '@docusaurus/types';
            import first, {second as renamed} from './parts/a.js';
            import * as all from './parts';
            import names from './names.json';
            const {old} = require('./old');
            interface Extra { a: string }
            export default async function make(): Promise<Config> {
              return <Config>{first, renamed, third: all.third!, names, old} satisfies Config as Config;
            }
        """,
        "parts/a.ts": "export default ['a']; export const second: number = 2;",
        "parts/index.mjs": "export {second as third} from './a'; export * from './a';",
        "names.json": {"x": ["y"]},
        "old.cjs": "exports.old = require('path').join('a', '..', 'b');",
    }
    expected = {"first": ["a"], "renamed": 2, "third": 2, "names": {"x": ["y"]}, "old": "b"}
    assert read(project, files, "main.ts") == expected


def test_json_is_the_only_kind_of_file_that_fs_reads(project):
    code = """
        import fs from 'node:fs';
        import {createRequire} from 'module';
        const require = createRequire(import.meta.url);
        const text = fs.readFileSync(new URL('./a b/names.json', import.meta.url));
        export default [JSON.parse(text).x, require('./a b/names.json').x];
    """
    assert read(project, {"main.mjs": code, "a b/names.json": {"x": 1}, ".env": "KEY=1"}, "main.mjs") == [
        1,
        1,
    ]
    with pytest.raises(Failure, match="cannot be read without running it"):
        read(project, {"main.js": "module.exports = [require('fs').readFileSync('.env', 'utf8')]"})


def test_unused_packages_and_code_do_no_harm_and_nothing_runs(project):
    code = """
        const {Component} = require('react');
        require('fs').writeFileSync('ran', 'yes');
        class Unused extends Component {}
        module.exports = ['a'];
        console.log(module.exports);
    """
    assert read(project, {"main.js": code}) == ["a"]
    assert not (project.root / "ran").exists()


def test_no_file_outside_the_project_is_read(project, tmp_path_factory):
    secret = tmp_path_factory.mktemp("outside") / "secret.json"
    secret.write_text('["hidden"]')
    (project.root / "link.json").symlink_to(secret)
    for name in (secret.as_posix(), "./link.json"):
        with pytest.raises(Failure, match="file in the project"):
            read(project, {"main.js": f"module.exports = require('{name}')"})


def test_broken_syntax_names_the_line(project):
    with pytest.raises(Failure, match=r"main.js:3: broken JavaScript"):
        read(project, {"main.js": "module.exports = [\n'a',\n'b' 'c',\n]"})


@pytest.mark.parametrize(
    "code",
    [
        "const f = () => f(); module.exports = [f()]",
        "const f = s => f(s + s); module.exports = [f('ab')]",
        "const f = a => f([...a, ...a]); module.exports = [f([1])]",
        "const f = (a, n) => n ? f([a, a], n - 1) : a; module.exports = f([1], 40)",
        "const a = []; a.push(a); module.exports = a",
        "module.exports = " + "[" * 5000 + "]" * 5000,
    ],
    ids=["recursion", "string", "list", "shared", "circle", "depth"],
)
def test_runaway_code_is_refused(project, code):
    with pytest.raises(Failure) as caught:
        read(project, {"main.js": code})
    assert caught.value.findings[0].rule == "limit"


def test_damaged_code_gives_a_value_or_a_message(project):
    rng = random.Random(8)
    programs = [*(f"export default ({code})" for code in KNOWN), *UNKNOWN]
    words = [word for program in programs for word in program.split()]
    outcomes = set()
    for _ in range(1500):
        code = rng.choice(programs).split()
        for _ in range(rng.randint(1, 2)):
            at = rng.randrange(len(code))
            code[at : at + rng.randint(0, 1)] = rng.sample(words, rng.randint(0, 1))
        try:
            read(project, {(name := rng.choice(["main.js", "main.ts"])): " ".join(code)}, name)
            outcomes.add("value")
        except Failure as failure:
            outcomes.add("broken" if "broken" in str(failure) else "unknown")
    assert outcomes == {"value", "broken", "unknown"}
