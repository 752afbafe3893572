//! What the workers have found out about the step in view, gathered once a frame.

use std::{collections::BTreeMap, sync::Arc};

use super::{texture_source::TextureSource, view_state::ViewState, wording::sentence};
use crate::{
    diagnostic::{Diagnostic, line_of},
    engine::{
        ShaderTraits, Sketch,
        grade::{Feedback, Verdict},
    },
    gpu::Trace,
    study::{
        StepPage,
        values::{ChosenPasses, LineValues, by_line},
    },
    ui::work::{
        AnalysisResults, Answered, CachedPicture, PictureCache, PictureKey, PictureKind, ProbeQuestion, UndefinedMaths,
    },
};

/// "Compiling…" is shown only after this many seconds. Most pictures come sooner, and it would only flicker.
const COMPILING_DELAY: f64 = 0.3;
/// New errors are debounced: they are shown after a pause in typing of this many seconds.
const TYPING_PAUSE: f64 = 0.9;

#[derive(Default)]
pub struct WorkerResults {
    /// When the picture on screen became out of date with the code, if it is.
    waits_since: Option<f64>,
    /// Whether it has been out of date for longer than `COMPILING_DELAY`.
    pub is_compiling: bool,
    /// While the learner types: when the debounce of new errors ends.
    pause_ends: Option<f64>,
    /// Whether the code has errors, and the debounce hides all of them.
    pub hides_errors: bool,
    pub main: Option<Arc<CachedPicture>>,
    pub other: Option<Arc<CachedPicture>>,
    /// The selected value, or the pixels of a warning, once it has been drawn.
    pub overlay: Option<Arc<CachedPicture>>,
    /// The picture of the step before, which stays up until this step's first is ready.
    pub stand_in: Option<wgpu::Texture>,
    /// The thumbnails of a project's buffers and images.
    pub sources: Vec<Option<wgpu::Texture>>,
    pub replaying: Option<u32>,
    pub problems: Vec<Problem>,
    pub findings: AnalysisResults,
    pub lines: Arc<BTreeMap<usize, LineValues>>,
    /// The passes that `lines` shows.
    chosen_passes: ChosenPasses,
}

pub struct Problem {
    pub diagnostic: Diagnostic,
    /// The text that its span and fix are in. While the learner types, that is a keystroke behind.
    pub text: Arc<str>,
    /// The name of its file, unless that is the one in view.
    pub elsewhere: Option<String>,
    /// For undefined maths, the check whose pixels can be shown.
    pub check: Option<usize>,
}

impl Problem {
    fn new(diagnostic: &Diagnostic, sketch: &Sketch, check: Option<usize>) -> Self {
        let (name, text) =
            diagnostic.file.as_ref().map_or((sketch.file_name(), &sketch.text), |file| (&file.name, &file.text));
        let elsewhere = (name != sketch.file_name()).then(|| name.into());
        Self { diagnostic: diagnostic.clone(), text: text.clone(), elsewhere, check }
    }

    fn line(&self) -> Option<usize> {
        self.diagnostic.span.as_ref().map(|span| line_of(&self.text, span.start))
    }

    pub fn heading(&self) -> String {
        let kind = if self.diagnostic.is_error() { "Error" } else { "Warning" };
        let line = self.line().map(|line| format!(" on line {line}"));
        let file = self.elsewhere.as_ref().map(|name| format!(" in {}", crate::project::label(name)));
        format!("{kind}{}{}", file.unwrap_or_default(), line.unwrap_or_default())
    }
}

impl WorkerResults {
    pub fn gather(
        page: &StepPage,
        view: &ViewState,
        cache: &PictureCache,
        mut findings: AnalysisResults,
        earlier: &Self,
        now: f64,
    ) -> Self {
        let [main, other, overlay] = [PictureKind::Main, PictureKind::Other, PictureKind::Overlay]
            .map(|role| cache.rendered.get(&PictureKey::of(page, role)).cloned());
        let stand_in = main.is_none().then(|| earlier.texture().cloned()).flatten();
        let is_wanted = |picture: &Arc<CachedPicture>| match (&picture.scene.variant, &view.selected) {
            (crate::shader::Variant::Watch(shown), Some(selected)) => shown == selected,
            (_, None) if view.viewed.is_some() => {
                picture.scene.sketch.project_view.as_ref().is_some_and(|within| within.viewing.is_some())
            }
            (_, selected) => {
                selected.is_none() && view.marked_check.is_some() && picture.scene.marked_check == view.marked_check
            }
        };
        // While a slider is dragged the picture is always a little behind, but new ones keep coming.
        let is_behind =
            main.as_ref().is_none_or(|main| main.scene.sketch.text != page.sketch.text) && !view.shows_course;
        let is_same = main.as_ref().map(Arc::as_ptr) == earlier.main.as_ref().map(Arc::as_ptr);
        let is_behind = is_behind && cache.replaying.is_none();
        let waits_since = is_behind.then(|| earlier.waits_since.filter(|_| is_same).unwrap_or(now));
        let is_compiling = waits_since.is_some_and(|since| now - since >= COMPILING_DELAY);
        let mut problems = Vec::new();
        if let Some(main) = main.as_ref().filter(|_| !is_compiling) {
            let problem = |diagnostic| Problem::new(diagnostic, &main.scene.sketch, None);
            problems.extend(main.problems.iter().map(problem));
        }
        // Slightly outdated results stay up during a drag or typing, but never those of another step.
        let draws = !is_compiling && main.as_ref().is_some_and(|main| !main.has_failed());
        let is_near = |other: &Sketch| {
            findings.subject == Some(PictureKey::of(page, PictureKind::Main))
                && other.file_name() == page.sketch.file_name()
                && other.text.lines().count() == page.sketch.text.lines().count()
        };
        findings.probe = findings
            .probe
            .take()
            .filter(|found| is_near(&found.question.scene.sketch) && view.inspects && view.place(page).is_some());
        findings.plots[0] =
            findings.plots[0].take().filter(|_| findings.subject == Some(PictureKey::of(page, PictureKind::Main)));
        findings.plots[1] = findings.plots[1].take().filter(|_| findings.plots[0].is_some());
        findings.scan = findings.scan.take().filter(|found| draws && is_near(&found.question.sketch));
        findings.grade = findings
            .grade
            .take()
            .filter(|_| findings.subject == Some(PictureKey::of(page, PictureKind::Main)) && page.exercise.is_some());
        if let Some(Answered { question: scene, answer: found_undefined }) = findings.scan.as_deref() {
            let problem =
                |undefined: &UndefinedMaths| Problem::new(&undefined.warning, &scene.sketch, Some(undefined.check));
            problems.extend(found_undefined.iter().map(problem));
        }
        let typing = view.typed.filter(|typed| now - typed.time < TYPING_PAUSE);
        if let Some(typed) = typing {
            let is_old = |problem: &Problem| {
                earlier.problems.iter().any(|old| old.diagnostic.message == problem.diagnostic.message)
            };
            problems.retain(|problem| is_old(problem) && problem.line() != Some(typed.line));
        }
        let hides_errors = typing.is_some()
            && main.as_ref().is_some_and(|main| main.has_failed())
            && problems.iter().all(|problem| !problem.diagnostic.is_error());
        problems.sort_by_key(|problem| problem.diagnostic.span.as_ref().map(|span| span.start));
        let lines = match (&findings.probe, &earlier.findings.probe) {
            (Some(now), Some(before)) if Arc::ptr_eq(now, before) && view.chosen_passes == earlier.chosen_passes => {
                earlier.lines.clone()
            }
            (probe, _) => {
                let sorted =
                    probe.as_deref().and_then(|Answered { question: ProbeQuestion { scene, .. }, answer: trace }| {
                        Some(by_line(trace.as_ref().ok()?, &scene.sketch.text, &view.chosen_passes))
                    });
                sorted.unwrap_or_default().into()
            }
        };
        Self {
            waits_since,
            pause_ends: typing.map(|typed| typed.time + TYPING_PAUSE),
            hides_errors,
            is_compiling,
            main,
            other,
            overlay: overlay.filter(is_wanted),
            stand_in,
            sources: (0..TextureSource::all(&page.sketch).len())
                .map(|index| cache.rendered.get(&PictureKey::of(page, PictureKind::Source(index)))?.texture().cloned())
                .collect(),
            replaying: cache.replaying,
            problems,
            findings,
            lines,
            chosen_passes: view.chosen_passes.clone(),
        }
    }

    pub fn texture(&self) -> Option<&wgpu::Texture> {
        self.main.as_ref().and_then(|main| main.texture()).or(self.stand_in.as_ref())
    }

    pub fn has_failed(&self) -> bool {
        !self.is_compiling && !self.hides_errors && self.main.as_ref().is_some_and(|main| main.has_failed())
    }

    /// The seconds until a timer changes what is shown, with no news from the workers.
    pub fn changes_in(&self, now: f64) -> Option<f32> {
        let compiles = self.waits_since.filter(|_| !self.is_compiling).map(|since| since + COMPILING_DELAY);
        compiles.into_iter().chain(self.pause_ends).reduce(f64::min).map(|time| (time - now) as f32 + 0.02)
    }

    pub fn waits_for_pause(&self) -> bool {
        self.pause_ends.is_some()
    }

    /// What is wrong with the code as it is now, once the learner has changed it and paused.
    pub fn feedback(&self, page: &StepPage) -> Option<&Feedback> {
        match self.findings.grade.as_deref()? {
            Answered { question, answer: Verdict::Differs(feedback) }
                if question.sketch == page.sketch && page.has_drafts && !self.waits_for_pause() =>
            {
                Some(feedback)
            }
            _ => None,
        }
    }

    pub fn blamed_line(&self, page: &StepPage) -> Option<usize> {
        self.feedback(page)?
            .line
            .as_ref()
            .filter(|blamed| blamed.file == page.sketch.file_name())
            .map(|blamed| blamed.line)
    }

    /// The problems as text or, if there are none, the grade. It is for screen readers.
    pub fn remarks(&self, page: &StepPage) -> String {
        let words = |Problem { diagnostic, .. }: &Problem| sentence(&diagnostic.message);
        match self.verdict() {
            _ if !self.problems.is_empty() => {
                Vec::from_iter(self.problems.iter().map(|problem| format!("{}: {}", problem.heading(), words(problem))))
                    .join("\n")
            }
            Some(Verdict::Solved) => "Solved".into(),
            Some(Verdict::Differs(words)) if page.has_drafts => format!("Not yet: {}", sentence(&words.message)),
            _ => String::new(),
        }
    }

    fn reads(&self, kind: fn(ShaderTraits) -> bool, others: &[&Option<Arc<CachedPicture>>]) -> bool {
        let reads = |picture: &Arc<CachedPicture>| picture.traits().is_some_and(kind);
        self.main.iter().chain(others.iter().copied().flatten()).any(reads)
    }

    /// `compares` says whether the other picture is on screen too.
    pub fn moves(&self, compares: bool) -> bool {
        self.reads(|traits| traits.follows_clock, &[&self.overlay, &self.other][..1 + usize::from(compares)])
    }

    /// Whether the picture is the last good one of an animated shader that now fails. The clock's controls stay
    /// visible.
    pub fn has_stopped(&self) -> bool {
        let stale = self.main.as_ref().filter(|main| main.has_failed()).and_then(|main| main.drawn.as_ref());
        stale.is_some_and(|(traits, _)| traits.follows_clock)
    }

    pub fn reads_mouse(&self) -> bool {
        self.reads(|traits| traits.follows_mouse, &[])
    }

    pub fn reads_keys(&self) -> bool {
        self.reads(|traits| traits.follows_keys, &[])
    }

    /// Whether the pictures on screen are of this frame. A simulation waits for that before it goes on.
    pub fn shows_frame(&self, frame: u32, compares: bool) -> bool {
        let is_there = |picture: &Option<Arc<CachedPicture>>| {
            picture.as_ref().is_some_and(|own| own.has_failed() || own.scene.inputs.frame == frame)
        };
        is_there(&self.main) && (!compares || is_there(&self.other))
    }

    pub fn trace(&self) -> Option<&Trace> {
        self.findings.probe.as_ref()?.answer.as_ref().ok()
    }

    pub fn verdict(&self) -> Option<&Verdict> {
        self.findings.grade.as_ref().filter(|_| !self.is_compiling).map(|graded| &graded.answer)
    }
}
