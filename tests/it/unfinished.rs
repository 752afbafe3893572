//! Half-typed code: a line of the course that is cut short is blamed at its own end, as unfinished.

use std::collections::HashSet;

use proptest::{prelude::*, strategy::ValueTree, test_runner::TestRunner};
use shaderstep::{
    diagnostic::{Edit, line_of},
    glsl::{Token, code_tokens},
    shader::{CompileJob, Variant, compile},
};

use crate::support::{COURSE, blamed_line, seeded};

const CASES: usize = 600;

/// Every way to truncate a statement or a block's header after one of its tokens. A line that many steps repeat is used
/// once for each lesson.
fn cuts() -> Vec<(&'static str, Edit)> {
    let mut cuts = Vec::new();
    for lesson in COURSE.iter() {
        let mut seen = HashSet::new();
        for code in lesson.steps.iter().map(|step| &*step.code) {
            let goes_on =
                |a: &Token, b: &Token| !matches!(a.text, ";" | "{" | "}") || !code[a.end()..b.start].contains('\n');
            for statement in code_tokens(code).chunk_by(goes_on) {
                let end = statement[statement.len() - 1].end();
                if seen.insert(&code[statement[0].start..end]) {
                    // A prefix that ends in a brace is complete, so skip it.
                    let kept = statement[..statement.len() - 1].iter().filter(|token| !matches!(token.text, "{" | "}"));
                    cuts.extend(kept.map(|token| (code, Edit::new(token.end()..end, ""))));
                }
            }
        }
    }
    cuts
}

#[test]
fn a_statement_cut_short_is_blamed_at_its_own_end() {
    let (cuts, mut runner) = (cuts(), TestRunner::new(seeded(1)));
    let (mut blamed, mut untrue) = (0, Vec::new());
    for _ in 0..CASES {
        let (code, cut) = any::<prop::sample::Index>().new_tree(&mut runner).unwrap().current().get(&cuts);
        let text = cut.applied_to(code);
        // A few cuts join the next line into valid code, and get a warning at most.
        let job = CompileJob {
            text: text.as_str().into(),
            slots: Vec::new(),
            variant: Variant::Picture,
            unfilterable: Vec::new(),
        };
        let problems = compile(&job).map_or_else(|errors| errors, |compiled| compiled.warnings);
        let is_right = |problem: &shaderstep::diagnostic::Diagnostic| {
            problem.message.contains("unfinished") && problem.span.as_ref().unwrap().end == cut.span.start
        };
        blamed += usize::from(problems.iter().any(is_right));
        for problem in problems.iter().filter(|problem| problem.is_error() && !is_right(problem)) {
            let (line, kept) = (line_of(&text, cut.span.start), text[..cut.span.start].lines().last().unwrap());
            untrue.push(format!("line {line}, `{kept}`: line {}, {}", blamed_line(&text, problem), problem.message));
        }
    }
    assert!(untrue.is_empty(), "{}", untrue.join("\n"));
    assert!(blamed * 100 >= CASES * 98, "only {blamed} of {CASES} are blamed on their own line");
}
