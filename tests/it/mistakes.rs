//! Errors teach: each mistake gets its own line and column, plain words, and a fix that compiles.
//!
//! A case in `tests/cases/explained` is a `=== title`, code with a `‸` before each place to blame, a `! words | words`
//! line for each error, and a `+ code` line that the text must hold once the fixes have made it compile.
//! Code with no function is a few statements, which are tried in every WebGL dialect.

use std::collections::BTreeMap;

use serde::Deserialize;
use shaderstep::{
    diagnostic::{Diagnostic, Source},
    files,
    shader::{CompileJob, Variant, compile},
};

use crate::support::{case, run_in};

const PLACE: char = '‸';
const FRAMES: [(&str, &str); 3] = [
    ("varying vec2 vUv;\nvoid main() {\nvec2 p = vUv;", "gl_FragColor"),
    ("#version 300 es\nprecision highp float;\nin vec2 vUv;\nout vec4 o;\nvoid main() {\nvec2 p = vUv;", "o"),
    ("void mainImage(out vec4 fragColor, in vec2 fragCoord) {\nvec2 p = fragCoord;", "fragColor"),
];

fn errors(text: &str) -> Vec<Diagnostic> {
    compile(&CompileJob { text: text.into(), slots: Vec::new(), variant: Variant::Picture, unfilterable: Vec::new() })
        .err()
        .unwrap_or_default()
}

/// What is wrong with the answer to one marked text.
fn judge(marked: &str, words: &[&str], fixed: Option<&str>) -> Result<(), String> {
    let mut text = marked.replace(PLACE, "");
    let places = marked.match_indices(PLACE).enumerate().map(|(nth, (at, _))| at - nth * PLACE.len_utf8());
    let found = errors(&text);
    let shown: Vec<_> =
        found.iter().map(|problem| problem.clone().within(&Source::new("", &*text)).to_string()).collect();
    let shown = shown.join("\n");
    if !found.iter().map(|problem| problem.span.as_ref().map(|span| span.start)).eq(places.map(Some)) {
        return Err(format!("wrong places:\n{shown}"));
    }
    for (problem, words) in found.iter().zip(words) {
        let said = format!("{} {}", problem.message, problem.hints.join(" "));
        if let Some(word) = words.split(" | ").find(|word| !said.contains(word)) {
            return Err(format!("does not say {word}:\n{shown}"));
        }
    }
    let Some(fixed) = fixed else { return Ok(()) };
    for _ in 0..found.len() + 2 {
        if let Some(fix) = errors(&text).first().and_then(|problem| problem.fix.as_ref()) {
            text = fix.applied_to(&text);
        }
    }
    if errors(&text).is_empty() && text.contains(fixed) {
        Ok(())
    } else {
        Err(format!("fixed badly:\n{text}\n{shown}"))
    }
}

fn explains(file: &str) {
    let (table, mut failures) = (files::read(&case("explained").join(file)).unwrap(), Vec::new());
    for entry in table.text().split("=== ").skip(1) {
        let (title, rest) = entry.split_once('\n').unwrap();
        let code = rest.split_once("\n! ").unwrap().0;
        let words: Vec<_> = rest.lines().filter_map(|line| line.strip_prefix("! ")).collect();
        let fixed = rest.lines().find_map(|line| line.strip_prefix("+ "));
        let framed = |(head, output): (&str, &str)| {
            format!("{head} vec3 col = vec3(0.0); float d = 0.5;\n{code}\n{output} = vec4(col, 1.0);\n}}\n")
        };
        let texts = if code.contains("void ") { vec![format!("{code}\n")] } else { FRAMES.map(framed).into() };
        let failure = texts.iter().find_map(|text| judge(text, &words, fixed).err());
        failures.extend(failure.map(|failure| format!("=== {title}: {failure}")));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn wrong_types_and_sizes() {
    explains("types.txt");
}

#[test]
fn missing_signs_and_stray_characters() {
    explains("syntax.txt");
}

#[test]
fn unknown_names() {
    explains("names.txt");
}

#[test]
fn what_the_dialect_forbids() {
    explains("rules.txt");
}

#[test]
fn check_reports_each_mistake_once_with_its_line_and_words() {
    #[derive(Deserialize)]
    struct Expected {
        severity: String,
        line: usize,
        mentions: Vec<String>,
    }
    let folder = case("mistakes");
    let all: BTreeMap<String, Expected> =
        toml::from_str(files::read(&folder.join("expected.toml")).unwrap().text()).unwrap();
    for (name, expected) in all {
        let run = run_in(&folder, &["check", "--json", "--size", "160x90", &format!("{name}.frag")]);
        let problems: Vec<serde_json::Value> = serde_json::from_str(&run.stdout).unwrap();
        assert_eq!(run.code, Some(i32::from(expected.severity == "error")), "{name}");
        // Each call that is undefined gets a warning of its own.
        assert!(problems.len() == 1 || (problems.len() == 2 && name == "pow-of-negative"), "{name}: {problems:#?}");
        for problem in problems {
            assert_eq!(problem["severity"], expected.severity, "{name}");
            assert_eq!(problem["line"], expected.line, "{name}");
            let message = problem["message"].as_str().unwrap();
            assert!(expected.mentions.iter().all(|word| message.contains(word)), "{name}: {message}");
        }
    }
}
