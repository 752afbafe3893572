//! An answer's code as a sketch, and what makes two answers the same for grading.

use crate::{
    diagnostic::Diagnostic,
    engine::{Edited, Sketch},
    files,
    glsl::{self, Kind},
    gpu::{Picture, Settings},
    lesson::{Lesson, SHADER_EXTENSIONS, Step},
    project::{Assets, Blob, Part, is_image},
};

pub(super) struct AnswerSketch {
    pub code: Edited,
    pub sketch: Sketch,
    /// The learner's own images, which are not handed in, and for which a checkerboard is drawn.
    pub stand_ins: Vec<String>,
}

impl AnswerSketch {
    /// The files in `code` replace those of `parts`.
    pub fn new(lesson: &Lesson, step: &Step, parts: &[Part], code: Edited) -> Self {
        let build = |assets: &Assets| Sketch::of_parts(parts, &code, assets, &lesson.params, &Settings::new());
        let is_open = step.exercise.as_ref().is_some_and(|(exercise, _)| exercise.open);
        let (mut sketch, mut stand_ins, mut assets) = (build(&lesson.assets), Vec::new(), None);
        while let Some(wanted) = sketch.project().map(|project| &project.wanted).filter(|wanted| !wanted.is_empty()) {
            let assets = assets.get_or_insert_with(|| Assets::clone(&lesson.assets));
            for name in wanted {
                let is_readable = is_image(name) || SHADER_EXTENSIONS.contains(&&*files::extension(name.as_ref()));
                let found = match is_readable.then(|| assets.read(name)) {
                    Some(Ok(blob)) => Ok(blob),
                    _ if is_open && is_image(name) => {
                        stand_ins.push(name.clone());
                        Ok(checkerboard())
                    }
                    _ => Err(Diagnostic::error(format!("`{name}` is not one of the lesson's files"))),
                };
                assets.files.insert(name.clone(), found);
            }
            sketch = build(assets);
        }
        stand_ins.dedup();
        Self { code, sketch, stand_ins }
    }

    /// Answers with equal keys get the same verdict, so only one of them is graded.
    pub fn grading_key(&self) -> String {
        self.sketch.code_key() + &format!("{:?}", self.sketch.settings())
    }

    /// The line number of each token. Two answers with equal keys have their errors on the same line only if these are
    /// equal too.
    pub fn token_lines(&self) -> Vec<usize> {
        let lines_of = |text: &str| {
            let (mut line, mut counted) = (0, 0);
            let line_of = |token: glsl::Token| {
                line += text[counted..token.start].matches('\n').count();
                counted = token.start;
                line
            };
            Vec::from_iter(glsl::tokens(text).filter(|token| token.kind != Kind::Comment).map(line_of))
        };
        self.sketch.files().into_iter().flat_map(|(_, text)| lines_of(text)).collect()
    }
}

fn checkerboard() -> Blob {
    const SIDE: u32 = 256;
    let pixel = |index: u32| [if (index % SIDE / 32 + index / SIDE / 32).is_multiple_of(2) { 200 } else { 70 }; 3];
    Blob::new(&Picture { size: [SIDE; 2], pixels: (0..SIDE * SIDE).map(pixel).collect() }.png())
}
