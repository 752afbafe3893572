//! A lesson as a Markdown article with its diffs and pictures. Comments carry the rest, so `import` gives it back.

use super::{Options, OutputFile, RenderedStep};
use crate::{
    files,
    lesson::{Lesson, Step, exact_diff},
    publish::{
        listings,
        marker::{LessonMarker, StepMarker},
        numbered, preface,
        prose::{self, escaped, fenced},
    },
};

pub(super) fn files(lessons: Vec<(&Lesson, Vec<RenderedStep>)>, options: &Options) -> Vec<OutputFile> {
    let (mut files, count) = (Vec::new(), lessons.len());
    for (index, (lesson, drawn)) in lessons.into_iter().enumerate() {
        let name =
            if options.course.is_some() { numbered(index, count, &lesson.id) } else { files::safe_name(&lesson.id) };
        let picture = |index: usize| {
            format!("{name}-pictures/{}.png", numbered(index, lesson.steps.len(), &lesson.steps[index].id))
        };
        // Print the code with its sliders set, so that it matches the pictures.
        let mut shown = lesson.clone();
        for (step, RenderedStep { sketch, .. }) in shown.steps.iter_mut().zip(&drawn) {
            step.code = sketch.text.clone();
            step.passes
                .iter_mut()
                .for_each(|part| part.code = sketch.text_of(&part.name).unwrap_or(&part.code).clone());
        }
        files.push(OutputFile::new(format!("{name}.md"), article(&shown, &picture)));
        files
            .extend(drawn.into_iter().enumerate().map(|(index, drawn)| OutputFile::new(picture(index), drawn.picture)));
        let own = lesson.assets.files.iter().filter(|(path, _)| !path.contains(':') && !path.starts_with("--"));
        let copies = own.filter_map(|(path, blob)| Some(OutputFile::new(path, blob.as_ref().ok()?.bytes()?)));
        files.extend(Vec::from_iter(copies.filter(|copy| files.iter().all(|file| file.path != copy.path))));
    }
    files
}

/// The article's text. `picture` gives the address of each step's picture, by its index.
pub fn article(lesson: &Lesson, picture: &dyn Fn(usize) -> String) -> String {
    let (heading, title) = heading("#", &lesson.title);
    let marker = LessonMarker { title, ..LessonMarker::of(lesson) };
    let mut blocks = vec![heading, escaped(&lesson.summary), marker.written()];
    for (index, step) in lesson.steps.iter().enumerate() {
        blocks.extend(section(lesson, index, step));
        blocks.push(format!("![{}]({})", escaped(&step.title), picture(index)));
    }
    let blocks: Vec<_> =
        blocks.iter().map(|block| block.trim_end_matches('\n')).filter(|block| !block.is_empty()).collect();
    blocks.join("\n\n") + "\n"
}

/// The heading and, if Markdown cannot represent the title exactly, the title to put in the marker.
fn heading(signs: &str, title: &str) -> (String, Option<String>) {
    let heading = format!("{signs} {}", escaped(title));
    let exact = (prose::plain(&heading) != title).then(|| title.into());
    (heading, exact)
}

fn section(lesson: &Lesson, index: usize, step: &Step) -> [String; 5] {
    let parent = lesson.parent_of(step);
    let branch = parent.filter(|_| step.parent != index.checked_sub(1));
    let ((heading, title), text) = (heading("##", &step.title), prose::for_article(&step.text));
    let mut marker = StepMarker {
        id: Some(step.id.clone()),
        from: branch.map(|parent| parent.id.clone()),
        title,
        text: (text != prose::trimmed(&step.text)).then(|| step.text.clone()),
        channels: (parent.map_or(&Default::default(), |parent| &parent.channels) != &step.channels)
            .then(|| step.channels.clone()),
        passes: (parent.map_or(&[][..], |parent| &parent.passes) != step.passes).then(|| step.passes.clone()),
        ..StepMarker::of(lesson, step)
    };
    let survives = |text: &str| prose::fence_content(text) == text;
    let fence = match parent.and_then(|parent| exact_diff(&parent.code, &step.code)).filter(|diff| survives(diff)) {
        _ if parent.is_some_and(|parent| parent.code == step.code) => String::new(),
        Some(diff) => fenced("diff", &diff),
        None => {
            marker.code = (!survives(&step.code)).then(|| step.code.to_string());
            fenced("glsl", &step.code)
        }
    };
    let preface = preface::written(branch.map(|parent| &*parent.title), marker.exercise.as_ref());
    let passes = listings::written(&step.passes, parent.map_or(&[], |parent| &parent.passes));
    [heading, preface, text, passes, marker.written() + &fence]
}
