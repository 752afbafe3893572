//! Walks an article and makes a step of each whole shader and each diff. A step gets the prose since the step before
//! it. Prose between a step and the next heading stays with that step.

use std::collections::HashMap;

use pulldown_cmark::HeadingLevel;

use super::{
    ErrorCheck,
    blocks::{ArticleBlock, blocks, front_matter, last_paragraph},
    cleanup::{Definitions, outdented},
    draft::{DraftStep, LessonDraft, slug},
    embeds::EMBEDDED,
    fence::Fence,
    placing::{Faulty, Placed, Placer},
    start::StartShader,
};
use crate::{
    diagnostic::{Diagnostic, Span},
    lesson::prose::is_language_tag,
    publish::{
        Names, listings,
        marker::{Comment, StepMarker},
        preface,
        prose::{self, trimmed},
    },
};

/// A diff that does not compile is accepted if up to this many later diffs make it compile.
const LOOK_AHEAD: usize = 3;

pub struct Article {
    /// It may have no steps. The spans of its warnings are in the Markdown, unless they name a file.
    pub draft: LessonDraft,
    /// Whether `export` wrote it.
    pub is_exported: bool,
    pub first_heading: Option<String>,
}

pub fn read(text: &str, start: Option<&StartShader>, error_in: ErrorCheck) -> Article {
    let (matter, body) = front_matter(text);
    let read = |faulty: Faulty| {
        let mut reader = ArticleReader { text, done: body, start, ..ArticleReader::default() };
        reader.read_front_matter(&matter);
        reader.read(blocks(text, body), &mut Placer::new(error_in, faulty));
        reader.finish()
    };
    // If no shader compiles, they probably all lack the same lines. Import them anyway, so that the author can add
    // those.
    let article = read(Faulty::StayInProse);
    if article.draft.steps.is_empty() { read(Faulty::BecomeSteps) } else { article }
}

#[derive(Default)]
struct ArticleReader<'a> {
    text: &'a str,
    draft: LessonDraft,
    /// Whether `export` wrote the article. Then its prose is a lesson's already, and its generated parts are known.
    is_ours: bool,
    /// The offset of the first prose not yet given to a step, and the indentation of the fence before it.
    done: usize,
    indentation: usize,
    /// Prose that stood before the lesson's title.
    opening: String,
    /// The headings since the last step.
    headings: Vec<(String, Span)>,
    /// The current section's heading, and how many steps it has had.
    section: Option<(String, usize)>,
    first_heading: Option<String>,
    /// The `--start` shader, until it has become the first step.
    start: Option<&'a StartShader>,
    ids: Names,
    indices: HashMap<String, usize>,
}

impl ArticleReader<'_> {
    fn read_front_matter(&mut self, lines: &[&str]) {
        for line in lines {
            let (key, value) = line.split_once([':', '=']).unwrap_or_default();
            match (key.trim_end(), value.trim().trim_matches(['"', '\''])) {
                (_, ">" | "|" | ">-") => self.draft.notes.push((*line).into()),
                ("title", title) => self.draft.head.title = Some(title.into()),
                ("summary" | "description", summary) if self.draft.head.summary.is_empty() => {
                    self.draft.head.summary = summary.into();
                }
                ("lang" | "language", tag) if is_language_tag(tag) => self.draft.head.language = Some(tag.into()),
                _ => self.draft.notes.push((*line).into()),
            }
        }
    }

    fn read(&mut self, blocks: Vec<(ArticleBlock, Span)>, placer: &mut Placer) {
        // Reserve the explicit ids first, so that none is generated for an earlier step from its title.
        for (block, _) in &blocks {
            if let ArticleBlock::Comment(comment) = block
                && let Comment::Step(StepMarker { id: Some(id), .. }) | Comment::Keys(StepMarker { id: Some(id), .. }) =
                    &**comment
            {
                self.ids.0.insert(id.clone(), 1);
            }
        }
        let mut blocks = std::collections::VecDeque::from(blocks);
        while let Some((block, mut span)) = blocks.pop_front() {
            let (mut marker, fence) = match block {
                ArticleBlock::Heading(level, words) => {
                    self.heading(level, words, span);
                    continue;
                }
                ArticleBlock::Picture
                    if self.is_ours && !self.draft.steps.is_empty() && self.is_blank(self.done..span.start) =>
                {
                    self.done = span.end;
                    continue;
                }
                ArticleBlock::Picture => continue,
                ArticleBlock::Code(fence) if self.is_ours && fence.info.is_none() => continue,
                ArticleBlock::Code(fence) => (None, Some(fence)),
                ArticleBlock::Comment(comment) => {
                    let is_its_fence = |(next, at): &mut (ArticleBlock, Span)| {
                        matches!(next, ArticleBlock::Code(_)) && self.is_blank(span.end..at.start)
                    };
                    let has_fence = blocks.front_mut().is_some_and(is_its_fence);
                    let Some(marker) = self.comment(*comment, &span, has_fence) else { continue };
                    match blocks.pop_front_if(|_| has_fence) {
                        Some((ArticleBlock::Code(fence), at)) => {
                            span.end = at.end;
                            (Some(marker), Some(fence))
                        }
                        _ => (Some(marker), None),
                    }
                }
            };
            self.take_start();
            let is_embedded = fence.as_ref().is_some_and(|fence| fence.info.as_deref() == Some(EMBEDDED));
            let fences = blocks
                .iter()
                .filter_map(|(block, _)| if let ArticleBlock::Code(next) = block { Some(next) } else { None });
            let following: Vec<&Fence> = fences.take(LOOK_AHEAD).collect();
            let from = marker.as_ref().and_then(|marker| marker.from.as_deref());
            let placed = self.parent_named(from, &span).and_then(|from| match (&marker, &fence) {
                (Some(marker), fence) => {
                    placer.marked(&mut self.draft, fence.as_ref(), marker, from, &span, self.is_ours)
                }
                (None, fence) => placer.unmarked(&mut self.draft, fence.as_ref()?, &following),
            });
            if let Some(placed) = placed {
                if is_embedded {
                    self.leave_discussion(span.start);
                    // A heading makes a better title than a file's name.
                    marker.iter_mut().filter(|_| !self.headings.is_empty()).for_each(|marker| marker.title = None);
                }
                self.step(placed, marker.unwrap_or_default(), span);
            }
        }
        self.take_start();
    }

    fn take_start(&mut self) {
        let Some(StartShader { shader, warning }) = self.start.take() else { return };
        let (id, text) = (self.ids.unique("start"), std::mem::take(&mut self.opening));
        self.indices.insert(id.clone(), 0);
        self.draft.warnings.extend(warning.clone());
        let code = shader.text().clone();
        self.draft.steps.push(DraftStep { id, title: "Start".into(), text, code, ..DraftStep::default() });
    }

    /// For the embedded shader at `end`: its last paragraph introduces it, and those before belong to the previous
    /// step.
    fn leave_discussion(&mut self, end: usize) {
        if self.headings.is_empty() && !self.draft.steps.is_empty() {
            let cut = self.done + last_paragraph(&self.text[self.done..end]);
            self.give_to_last(cut);
        }
    }

    /// Gives the prose up to `end` to the last step, or keeps it for the first.
    fn give_to_last(&mut self, end: usize) {
        let prose = self.take(end, end);
        let text = self.draft.steps.last_mut().map_or(&mut self.opening, |last| &mut last.text);
        *text = joined(text, &prose);
    }

    fn is_blank(&self, span: Span) -> bool {
        self.text.get(span).is_none_or(|between| between.chars().all(|c| c.is_whitespace() || c == '>'))
    }

    fn heading(&mut self, level: HeadingLevel, words: String, span: Span) {
        self.first_heading.get_or_insert_with(|| words.clone());
        let is_first = self.draft.steps.is_empty() && self.section.is_none();
        if level == HeadingLevel::H1 && is_first && self.draft.head.title.as_ref().is_none_or(|title| *title == words) {
            self.opening = self.take(span.start, span.end);
            self.headings.clear();
            self.section = Some((words.clone(), 0));
            self.draft.head.title = Some(words);
        } else if !self.is_ours || level <= HeadingLevel::H2 {
            self.headings.push((words, span));
        }
    }

    /// Handles an HTML comment, and returns its marker if it announces a step.
    fn comment(&mut self, comment: Comment, span: &Span, has_fence: bool) -> Option<StepMarker> {
        match comment {
            Comment::Step(marker) => return Some(marker),
            Comment::Keys(marker) if has_fence => return Some(marker),
            Comment::Lesson(mut head) if self.draft.steps.is_empty() && self.headings.is_empty() => {
                let shown = self.take(span.start, span.end);
                // The first paragraph is the summary, if there was one.
                let (first, rest) = shown.split_once("\n\n").unwrap_or((&shown, ""));
                let summary = prose::escaped(&head.summary);
                if !summary.is_empty() && first != summary.trim_end() {
                    head.summary = prose::plain(first);
                }
                self.opening = joined(&self.opening, if summary.is_empty() { &shown } else { rest });
                head.title = head.title.or(self.draft.head.title.take());
                (self.draft.head, self.is_ours) = (head, true);
            }
            Comment::Faulty(reason) => self.draft.warnings.push(
                Diagnostic::warning(format!("this comment cannot be read, so it has no effect: {reason}"))
                    .at(span.clone())
                    .hint("write it as `<!-- step id=\"line\" from=\"blank\" -->`"),
            ),
            _ => {}
        }
        None
    }

    /// The index of the step that `from` names: `Some(None)` without a `from`, and `None` if there is no such step.
    fn parent_named(&mut self, from: Option<&str>, span: &Span) -> Option<Option<usize>> {
        let Some(from) = from else { return Some(None) };
        let found = self.indices.get(from).copied();
        if found.is_none() {
            let message = format!("`from` names `{from}`, which is no earlier step, so this stays in the prose");
            let recent = self.draft.steps.iter().rev().take(100).map(|step| step.id.as_str());
            self.draft.warnings.push(Diagnostic::warning(message).at(span.clone()).choose_from(from, recent));
        }
        found.map(Some)
    }

    /// The prose up to `end`. Reading goes on at `resume`.
    fn take(&mut self, end: usize, resume: usize) -> String {
        let start = std::mem::replace(&mut self.done, resume);
        trimmed(&outdented(self.text.get(start..end).unwrap_or(""), std::mem::take(&mut self.indentation))).into()
    }

    /// The title and the prose of a step that starts at `end`.
    fn introduction(&mut self, end: usize, resume: usize) -> (String, String) {
        let mut headings = std::mem::take(&mut self.headings);
        if let Some((_, first)) = headings.first() {
            self.give_to_last(first.start);
        }
        let text = std::mem::take(&mut self.opening);
        if let Some((words, span)) = headings.pop() {
            // The heading becomes the title. It stays in the text as well if it follows other headings, to end their
            // sections, or if it has a link, which a title cannot hold.
            if headings.is_empty() && (self.is_ours || !self.text[span.clone()].contains("](")) {
                self.done = span.end;
            }
            self.section = Some((words, 0));
        }
        let title = match &mut self.section {
            Some((words, count)) => {
                *count += 1;
                if *count == 1 { words.clone() } else { format!("{words} ({count})") }
            }
            None => format!("Step {}", self.draft.steps.len() + 1),
        };
        (title, joined(&text, &self.take(end, resume)))
    }

    fn step(&mut self, placed: Placed, mut marker: StepMarker, span: Span) {
        let line_start = self.text[..span.start].rfind('\n').map_or(0, |at| at + 1);
        let end = if self.is_blank(line_start..span.start) { line_start } else { span.start };
        let (title, mut text) = self.introduction(end, span.end);
        self.indentation = span.start - line_start;
        let (index, title) = (self.draft.steps.len(), marker.title.take().unwrap_or(title));
        if self.is_ours {
            let branch =
                placed.parent.filter(|parent| parent + 1 != index).map(|parent| &*self.draft.steps[parent].title);
            if let Some(passes) = &marker.passes {
                let steps = &self.draft.steps;
                let mut ancestors = std::iter::successors(placed.parent, |&index| steps[index].parent);
                let before = ancestors.find_map(|index| steps[index].marker.passes.as_deref());
                text = listings::taken_from(&text, passes, before.unwrap_or_default()).into();
            }
            text = preface::taken_from(&text, branch, marker.exercise.as_mut()).into();
            text = marker.text.take().filter(|exact| prose::for_article(exact) == text).unwrap_or(text);
        }
        let id = match marker.id.take() {
            Some(id) if !self.indices.contains_key(&id) && !id.trim().is_empty() => id,
            Some(id) => {
                let other = self.ids.unique(&slug(&id));
                let warning =
                    Diagnostic::warning(format!("the id `{id}` is repeated or empty, so this step is `{other}`"));
                self.draft.warnings.push(warning.at(span).hint("give each step an id of its own"));
                other
            }
            None => self.ids.unique(&slug(&title)),
        };
        self.indices.insert(id.clone(), index);
        let Placed { code, parent, diff } = placed;
        let inherited = parent.map(|parent| &self.draft.steps[parent]);
        let channels = marker.channels.clone().or(inherited.map(|parent| parent.channels.clone())).unwrap_or_default();
        let passes = marker.passes.clone().or(inherited.map(|parent| parent.passes.clone())).unwrap_or_default();
        self.draft.steps.push(DraftStep {
            id,
            title,
            text,
            code,
            channels,
            passes,
            parent,
            diff,
            marker,
            notes: Vec::new(),
        });
    }

    fn finish(mut self) -> Article {
        self.give_to_last(self.text.len());
        let definitions = (!self.is_ours).then(|| Definitions::of(self.text));
        for step in &mut self.draft.steps {
            let text;
            (text, step.notes) = match &definitions {
                Some(definitions) => definitions.cleaned(&step.text),
                None => (trimmed(&step.text).into(), Vec::new()),
            };
            step.text = if text.is_empty() { text } else { text + "\n" };
        }
        Article { draft: self.draft, is_exported: self.is_ours, first_heading: self.first_heading }
    }
}

fn joined(first: &str, second: &str) -> String {
    [first, second].map(trimmed).into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
}
