//! The window's own state, which is not saved: what is pinned, selected, compared, and so on.

use egui::{Rect, Vec2};

use super::{
    dialog::Dialog, editor_request::EditorRequest, form_factor::FormFactor, illustrations::Illustrations,
    notices::Notices, step_text::UnsavedTexts,
};
use crate::{
    diagnostic::Diagnostic,
    editing::Selection,
    glsl::{self, literal::Literal},
    gpu::{Axis, Keys, Mouse, Size},
    shader::Watch,
    study::{StepPage, lookup::Index, sketchbook::Sketchbook, values::ChosenPasses},
    ui::work::ThumbnailRequest,
};

/// How the picture is set against the parent step's, or against an exercise's goal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Compare {
    Off,
    #[default]
    Beside,
    Wipe,
    Difference,
}

#[derive(Clone, Copy)]
pub struct Keystroke {
    /// In egui's seconds.
    pub time: f64,
    /// From 1.
    pub line: usize,
}

#[derive(Default)]
pub struct ViewState {
    pub host_info: HostInfo,
    pub form: FormFactor,
    pub shows_course: bool,
    pub is_presenting: bool,
    pub is_picture_alone: bool,
    /// Whether the text has a pane of its own, at whose foot a verdict stands.
    pub has_text_pane: bool,
    /// Whether a shader file shows its changes since it was saved.
    pub diffs_own_file: bool,
    pub wipes: bool,
    pub goal_compare: Compare,
    /// The wipe's place, as a fraction of the width.
    pub wipe: f32,
    pub inspects: bool,
    /// Whether the plot is open. `None` until the learner toggles it: it is then open on steps that have a `watch`.
    pub plots: Option<bool>,
    pub axis: Axis,
    /// The pinned and the hovered position on the canvas, from 0 to 1 from the bottom left.
    pub pin: Option<Vec2>,
    pub hover: Option<Vec2>,
    /// The position of the pixel that the last verdict referred to.
    pub counterexample: Option<Vec2>,
    /// The expression that is shown in place of the picture.
    pub selected: Option<Watch>,
    pub marked_check: Option<usize>,
    /// The buffer or image that is shown in place of the picture.
    pub viewed: Option<usize>,
    pub chosen_passes: ChosenPasses,
    pub mouse: Mouse,
    pub keys: Keys,
    /// Whether keys go to the shader.
    pub picture_has_keys: bool,
    /// Where the number that is being dragged in the code starts.
    pub live_number: Option<usize>,
    pub wants_editor: bool,
    /// A request that the editor executes in its next pass.
    pub editor_request: Option<EditorRequest>,
    pub wanted_caret: Option<usize>,
    pub wanted_selection: Option<Selection>,
    pub was_undone: bool,
    pub editor_has_keys: bool,
    /// The byte of the code that the caret was last at.
    pub caret: Option<usize>,
    /// When a key last changed the code, and on which line.
    pub typed: Option<Keystroke>,
    pub wants_slider: bool,
    /// Whether the widget that has the focus uses the arrow keys itself.
    pub arrows_taken: bool,
    /// The room for the pictures and the plot, as of the last frame.
    pub stage: Option<Rect>,
    pub dialog: Option<Dialog>,
    pub notices: Notices,
    /// The errors of the lesson's file that were dismissed. They show again when they change.
    pub dismissed: Vec<Diagnostic>,
    pub illustrations: Illustrations,
    /// The thumbnails that are in view in this frame.
    pub thumbnails: Vec<ThumbnailRequest>,
    pub sketchbook: Sketchbook,
    pub index: Index,
    pub job: Option<JobProgress>,
    pub unsaved_texts: UnsavedTexts,
    /// The name that work was last handed in under.
    pub learner: String,
    pub marks: Option<std::sync::Arc<crate::class::Table>>,
}

impl ViewState {
    pub fn new(host_info: HostInfo) -> Self {
        Self { host_info, wipe: 0.5, inspects: true, ..Self::default() }
    }

    /// Resets the state that belongs to one step.
    pub fn reset_for_new_step(&mut self) {
        (self.selected, self.marked_check, self.live_number, self.chosen_passes, self.wants_slider) =
            Default::default();
        (self.viewed, self.keys, self.picture_has_keys) = Default::default();
        (self.counterexample, self.caret, self.typed) = Default::default();
        self.notices.drop_transient();
    }

    pub fn compare(&self, page: &StepPage) -> Compare {
        match (page.goal(), &page.before) {
            _ if self.is_picture_alone || page.is_predicting() => Compare::Off,
            (Some(_), _) => self.goal_compare,
            (None, Some(_)) if self.wipes => Compare::Wipe,
            _ => Compare::Off,
        }
    }

    pub fn plot(&self, page: &StepPage) -> Option<Axis> {
        // Where room is short, an exercise needs it for its goal.
        let has_room = !self.is_presenting && (self.form == FormFactor::Wide || page.exercise.is_none());
        let is_usual = self.selected.is_some() || (self.inspects && has_room && page.watch().is_some());
        (self.plots.unwrap_or(is_usual) && self.can_inspect(page)).then_some(self.axis)
    }

    /// Values would give a prediction away.
    fn can_inspect(&self, page: &StepPage) -> bool {
        !self.is_picture_alone && !page.is_predicting()
    }

    pub fn toggle_plot(&mut self, page: &StepPage) {
        self.plots = Some(self.plot(page).is_none());
    }

    pub fn toggle_compare(&mut self, page: &StepPage) {
        match (page.goal(), self.goal_compare) {
            (None, _) => self.wipes ^= true,
            (_, Compare::Wipe) => self.goal_compare = Compare::Difference,
            (_, Compare::Difference) => self.goal_compare = Compare::Beside,
            _ => self.goal_compare = Compare::Wipe,
        }
    }

    /// The inspected position: the pin, the pointer, the verdict's pixel or, for a plot, that of the step's first
    /// claim.
    pub fn place(&self, page: &StepPage) -> Option<Vec2> {
        let claimed = page.step().expects.first().map(|(claim, _)| Vec2::new(claim.at[0] as f32, claim.at[1] as f32));
        let usual = self.plot(page).map(|_| claimed.unwrap_or(Vec2::splat(0.5)));
        let pointed = self.pin.or(self.hover).or(self.counterexample);
        pointed.filter(|_| self.can_inspect(page) && (self.inspects || usual.is_some())).or(usual)
    }

    pub fn pixel(&self, page: &StepPage, canvas: Size) -> Option<[u32; 2]> {
        self.place(page)
            .map(|share| [0, 1].map(|axis| ((share[axis] * canvas[axis] as f32) as u32).min(canvas[axis] - 1)))
    }
}

/// What the views must know of where they run.
#[derive(Clone, Default)]
pub struct HostInfo {
    /// In a browser, files are picked and downloaded, and have no paths.
    pub is_browser: bool,
    /// One step alone, in a frame of another page.
    pub is_embedded: bool,
    /// The key of the course that came with the program or the site.
    pub home: String,
    /// That course's title, where it has one of its own.
    pub title: Option<String>,
    /// The address of the site that opens shared links, if one is known.
    pub site: String,
    /// `--size`.
    pub canvas: Option<Size>,
}

/// How far a long job has got.
#[derive(Clone, Copy)]
pub struct JobProgress {
    pub title: &'static str,
    pub unit: &'static str,
    pub done: usize,
    pub total: usize,
}

/// The number or colour that starts at a byte of the text.
pub fn literal_at(text: &str, start: usize) -> Option<Literal> {
    let tokens: Vec<_> = glsl::tokens(text.get(start..)?)
        .take(16)
        .map(|token| glsl::Token { start: token.start + start, ..token })
        .collect();
    Literal::read(&tokens, 0).map(|found| found.0)
}
