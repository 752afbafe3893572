//! Whatever is done to a lesson's shader, the result is a picture or a diagnostic inside the text.

use proptest::{prelude::*, sample::Index};
use shaderstep::{
    diagnostic::Diagnostic,
    engine::Sketch,
    glsl,
    gpu::Inputs,
    shader::{Variant, Watch, compile},
};

use crate::support::{COURSE, ENGINE, seeded};

const PIECES: [&str; 40] = [
    "",
    "",
    "",
    "",
    ";",
    ",",
    ".",
    "(",
    ")",
    "{",
    "}",
    "[",
    "]",
    "=",
    "*",
    "%",
    "^",
    "<",
    "?",
    "1",
    "1.0",
    "é",
    "−",
    "“",
    "\n",
    "\\",
    "/*",
    "//",
    "#",
    "\n#define a ",
    "\n#if 1\n",
    " float ",
    " vec3 ",
    " const ",
    " if ",
    " else ",
    " return ",
    ".xyz",
    " lerp",
    " x ",
];

#[derive(Clone, Debug)]
enum Damage {
    /// Replaces some tokens with a fragment of code.
    Tokens(Index, usize, Index),
    /// Inserts a fragment of code between two characters.
    Characters(Index, Index),
    MoveLine(Index, Index),
    Cut(Index),
}

impl Damage {
    fn done_to(&self, text: &str) -> String {
        let boundary = |at: &Index| text.floor_char_boundary(at.index(text.len() + 1));
        match self {
            Self::Tokens(at, count, piece) => {
                let tokens = glsl::code_tokens(text);
                let run = &tokens[at.index(tokens.len() + 1)..];
                let ends = run.first().zip(run[..run.len().min(*count)].last());
                let (start, end) = ends.map_or((0, 0), |(first, last)| (first.start, last.end()));
                [&text[..start], PIECES[piece.index(PIECES.len())], &text[end..]].concat()
            }
            Self::Characters(at, piece) => {
                [&text[..boundary(at)], PIECES[piece.index(PIECES.len())], &text[boundary(at)..]].concat()
            }
            Self::MoveLine(from, to) => {
                let mut lines: Vec<_> = text.split('\n').collect();
                let line = lines.remove(from.index(lines.len()));
                lines.insert(to.index(lines.len() + 1), line);
                lines.join("\n")
            }
            Self::Cut(at) => text[..boundary(at)].into(),
        }
    }
}

fn damage() -> impl Strategy<Value = Damage> {
    let index = any::<Index>;
    prop_oneof![
        6 => (index(), 1..3_usize, index()).prop_map(|(at, count, piece)| Damage::Tokens(at, count, piece)),
        3 => (index(), index()).prop_map(|(at, piece)| Damage::Characters(at, piece)),
        2 => (index(), index()).prop_map(|(from, to)| Damage::MoveLine(from, to)),
        1 => index().prop_map(Damage::Cut),
    ]
}

fn assert_inside(text: &str, problems: &[Diagnostic]) {
    assert!(!problems.is_empty());
    for problem in problems {
        let spans = [problem.span.clone(), problem.fix.as_ref().map_or(Some(0..0), |fix| Some(fix.span.clone()))];
        assert!(spans.into_iter().all(|span| span.is_some_and(|span| text.get(span).is_some())), "{problem:?}\n{text}");
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_damaged_shader_draws_or_gets_a_diagnostic_inside_its_text(
        (lesson, step, from, length) in (any::<Index>(), any::<Index>(), any::<Index>(), 1..20_usize),
        damages in prop::collection::vec(damage(), 1..4),
    ) {
        let lesson = lesson.get(&COURSE);
        let text = damages.iter().fold(step.get(&lesson.steps).code.to_string(), |text, damage| damage.done_to(&text));
        let sketch = Sketch::new(&text.as_str().into(), &lesson.params, &Default::default());
        // In this process, so that a panic fails the test.
        let drawn = compile(&sketch.job(Variant::Trace)).and_then(|_| ENGINE.picture(&sketch, [4, 4], &Inputs::default()));
        match drawn {
            Ok(picture) => assert_eq!(picture.pixels.len(), 16),
            Err(problems) => assert_inside(&text, &problems),
        }
        let from = from.index(text.len() + 1);
        if let Some(watch) = Watch::of_selection(&text, &(from..from + length)) {
            assert!(watch.span_in(&text).is_some_and(|span| text[span] == watch.expression));
            _ = compile(&sketch.job(Variant::Watch(watch)));
        }
    }
}
