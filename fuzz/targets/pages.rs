//! Any text is imported as a saved web page. It gives problems, or a lesson file that loads, and every place lies
//! inside the text that its problem quotes.
#![no_main]

use shaderstep::{
    diagnostic::{Diagnostic, Source},
    files,
    lesson::Lesson,
    publish::import,
};

libfuzzer_sys::fuzz_target!(|text: &str| {
    // The compiler is not ours to fuzz, so a `?` marks a shader that it would refuse.
    let error_in = |code: &str| code.find('?').map(|at| Diagnostic::error("refused").at(at..at + 1));
    let problems = match import::html(&Source::new("a.html", files::unix_lines(text)), &error_in) {
        Ok(imported) => {
            let loaded = Lesson::load("a", Source::new("a.toml", &*imported.toml)).whole();
            assert_eq!(loaded.expect(&imported.toml).steps.len(), imported.steps);
            imported.warnings
        }
        Err(problems) => problems,
    };
    for problem in problems {
        if let (Some(span), Some(source)) = (&problem.span, &problem.source) {
            assert!(span.start <= span.end && span.end <= source.text().len(), "{problem:?}");
        }
        drop(problem.to_string());
    }
});
