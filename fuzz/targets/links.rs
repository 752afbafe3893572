//! Any text is opened as the end of a shared link, and gives a lesson or an error. Shared as a shader, it comes back
//! unchanged, and the link is refused if it is cut short.
#![no_main]

use shaderstep::{diagnostic::Source, engine::Sketch, files, lesson::Lesson, publish::share};

libfuzzer_sys::fuzz_target!(|text: &str| {
    match share::open(&format!("#{}{text}", share::MARK)).expect("it starts as a link does") {
        Ok(entry) => drop(entry.load()),
        Err(problem) => drop(problem.to_string()),
    }

    let lesson = Lesson::bare("a", Source::new("a.frag", files::unix_lines(text)));
    let sketch = Sketch::of_step(&lesson, &lesson.steps[0], &Default::default());
    let Ok(fragment) = share::fragment(&lesson.steps[0], None, &sketch) else { return };
    let link = format!("index.html#{fragment}");
    let opened = share::open(&link).unwrap().unwrap().load().whole().unwrap();
    assert_eq!(opened.steps[0].code, sketch.text);
    assert!(share::open(&link[..link.len() - 4]).unwrap().is_err());
});
