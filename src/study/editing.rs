//! Changes to the step's code. A slider's number lives in the code, so typing it and dragging it are one thing.

use std::sync::Arc;

use super::{
    Study,
    progress::{CodeDraft, ProgressChange, SliderRecord, StepChange},
    undo::{EditKind, UndoKey, UndoStack},
};
use crate::{
    engine::Sketch,
    gpu::Settings,
    project::{self, Blob, Feed, Project, directives},
    shader::inputs::Known,
};

impl Study {
    fn undo_key(&self) -> UndoKey {
        UndoKey {
            lesson: self.page.lesson_key.clone(),
            step: self.step().id.clone(),
            draft: self.page.draft_key.clone(),
        }
    }

    fn undo_stack(&mut self) -> &mut UndoStack {
        self.undo_stacks.entry(self.undo_key()).or_default()
    }

    pub fn can_undo(&self) -> bool {
        self.undo_stacks.get(&self.undo_key()).is_some_and(UndoStack::can_undo)
    }

    pub(super) fn undo_or_redo(&mut self, step: fn(&mut UndoStack, &str) -> Option<String>) {
        let shown = self.page.sketch.text.clone();
        if let Some(text) = step(self.undo_stack(), &shown) {
            self.show(&text);
        }
    }

    pub(super) fn edit(&mut self, text: &str, kind: EditKind) {
        let shown = self.page.sketch.text.clone();
        if *shown != *text {
            self.undo_stack().note(&shown, text, kind);
            self.show(text);
        }
    }

    /// Makes `text` the code on screen. The sliders' numbers are stored as slider values, and any other change as a
    /// draft.
    fn show(&mut self, text: &str) {
        let page = self.page.clone();
        let (params, mut settings) = (&page.opened.lesson.params, page.settings.clone());
        for control in Sketch::of_text(&text.into(), params, &Settings::new()).controls {
            if control.is_in_text {
                self.drop_slider(&control.name);
                settings.remove(&control.name);
            } else if control.literal.is_some() {
                self.store_slider(&control.name, &control.value);
                settings.insert(control.name, control.value);
            }
        }
        // A number that the exercise asks for is stored in the draft too, since editing a later step may drop the
        // slider's record.
        settings.retain(|name, _| page.exercise.is_none() || !page.opened.step_sets_param(page.step, name));
        let is_draft =
            *Sketch::of_text(&page.written.text, params, &settings).text != *text || self.autosaves.are_under_way();
        self.autosave(text);
        let base = self.draft().map_or_else(|| page.written.text.to_string(), |draft| draft.base.clone());
        self.store_draft(is_draft.then(|| CodeDraft { text: text.into(), base }));
    }

    fn draft(&self) -> Option<&CodeDraft> {
        self.record().draft(self.page.draft_key.clone())
    }

    fn store_draft(&mut self, draft: Option<CodeDraft>) {
        if self.draft() != draft.as_ref() {
            let replaces = self.draft().map(|old| old.text.clone());
            self.change_step(StepChange::Draft { draft_key: self.page.draft_key.clone(), draft, replaces });
        }
    }

    fn store_slider(&mut self, name: &str, value: &[f32]) {
        let written = self.page.written_value(name);
        let is_lessons_own = written == value
            || (written.iter().all(|number| *number == 0.0) && value.iter().all(|number| *number == 0.0));
        self.store_record(name, (!is_lessons_own).then(|| SliderRecord { value: value.to_vec(), written }));
    }

    fn drop_slider(&mut self, name: &str) {
        self.store_record(name, None);
    }

    fn store_record(&mut self, name: &str, record: Option<SliderRecord>) {
        let (lesson, step) =
            (self.page.lesson_key.clone(), self.page.opened.slider_origin(self.page.step, name).id.clone());
        if self.progress.step(&lesson, &step).sliders.get(name) != record.as_ref() {
            self.change(ProgressChange::Step {
                lesson,
                step,
                change: StepChange::Slider { name: name.into(), record },
            });
        }
    }

    pub(super) fn set(&mut self, name: &str, value: &[f32]) {
        let page = self.page.clone();
        let control = page.sketch.control(name);
        let Some(value) = control.map_or(Some(value.to_vec()), |control| control.shape.fit(value)) else { return };
        if !value.iter().all(|number| number.is_finite()) {
            return;
        }
        if control.is_some_and(|control| control.is_in_text) {
            return self.set_in_text(name, value);
        }
        // A uniform, or a literal in another file, has no text here to rewrite: only the slider's value is stored.
        let is_elsewhere =
            || Sketch::of_text(&page.sketch.text, &page.opened.lesson.params, &Settings::new()).control(name).is_none();
        if control.map_or(Known::of(name).is_some(), |control| {
            control.literal.is_none() || (page.sketch.project_view.is_some() && is_elsewhere())
        }) {
            return self.store_slider(name, &value);
        }
        // Rewriting the lesson's own text restores the original spelling when the number returns to its original value.
        let (mut settings, start) = (page.sketch.settings(), if page.is_edited { &page.sketch } else { &page.written });
        settings.insert(name.into(), value);
        self.edit(
            &Sketch::of_text(&start.text, &page.opened.lesson.params, &settings).text,
            EditKind::Drag(name.into()),
        );
    }

    /// Sets a slider that a `// slider:` comment declares, by editing the file that holds the comment.
    fn set_in_text(&mut self, name: &str, value: Vec<f32>) {
        let (page, setting) = (self.page.clone(), Settings::from([(name.into(), value)]));
        let with_value = |text: &Arc<str>| {
            Some(Sketch::of_text(text, &page.opened.lesson.params, &setting)).filter(|own| own.control(name).is_some())
        };
        let mut files = page.sketch.files();
        files.sort_by_key(|&(file, _)| file != page.sketch.file_name());
        let Some((file, sketch)) = files.into_iter().find_map(|(file, text)| Some((file, with_value(text)?))) else {
            return;
        };
        let tab = self.options.tab.replace(file.into());
        self.refresh();
        self.edit(&sketch.text, EditKind::Drag(name.into()));
        self.options.tab = tab;
    }

    pub(super) fn reset_slider(&mut self, name: &str) {
        let written = self.page.written_value(name);
        self.set(name, &written);
    }

    pub(super) fn reset_code(&mut self) {
        let page = self.page.clone();
        self.edit(&page.written.text, EditKind::Single);
        self.store_draft(None);
        for control in page.sketch.controls.iter().filter(|control| control.literal.is_none() && !control.is_in_text) {
            self.store_slider(&control.name, &page.written_value(&control.name));
        }
    }

    pub(super) fn reset_every_file(&mut self) {
        let (page, tab) = (self.page.clone(), self.options.tab.take());
        for (name, _) in page.sketch.project().map(Project::tabs).unwrap_or_default() {
            self.options.tab = Some(name.into());
            self.refresh();
            self.reset_code();
        }
        self.options.tab = tab;
        self.refresh();
        self.reset_code();
    }

    /// Binds an image to the first unbound sampler, else to the first that has an image, else to a new one. The binding
    /// is written into the code, so that it is saved and can be undone.
    pub(super) fn bind(&mut self, name: String, image: Blob) {
        let sketch = self.page.sketch.clone();
        let bound =
            sketch.project_view.as_ref().map_or(&[][..], |within| &within.project.passes[within.tab.pass].channels);
        let feed = |sampler: &str| bound.iter().find(|(name, _)| name == sampler).map(|(_, channel)| &channel.feed);
        let is_picture =
            |sampler: &&str| matches!(feed(sampler), Some(Feed::Image { .. } | Feed::StandIn(_) | Feed::Video));
        let used = Vec::from_iter(directives::samplers(&sketch.text).iter().map(|sampler| sampler.name));
        let sampler =
            used.iter().copied().find(|sampler| feed(sampler).is_none()).or(used.iter().copied().find(is_picture));
        let spare =
            ["iChannel0", "iChannel1", "iChannel2", "iChannel3"].into_iter().find(|sampler| feed(sampler).is_none());
        let edit = directives::bind(&sketch.text, sampler.or(spare).unwrap_or("iChannel4"), &name);
        self.options.supplied.files.insert(project::beside(sketch.file_name(), &name), Ok(image));
        self.edit(&edit.applied_to(&sketch.text), EditKind::Single);
    }

    pub(super) fn settle_conflict(&mut self, keep_mine: bool) {
        let Some(draft) = self.draft().filter(|_| self.page.has_conflict).cloned() else { return };
        let theirs = self.page.written.text.to_string();
        self.change_step(StepChange::SetAside(if keep_mine { theirs.clone() } else { draft.text.clone() }));
        if keep_mine {
            self.store_draft(Some(CodeDraft { base: theirs, ..draft }));
        } else {
            self.reset_code();
        }
    }

    pub(super) fn take_aside(&mut self, restore: bool) {
        let Some(text) = self.record().set_aside.last().cloned() else { return };
        self.change_step(StepChange::DropAside(text.clone()));
        if restore {
            self.swap_in(&text);
        }
    }

    /// After a reload: drops or rebases the draft if the file's new text came from this window, as that is no conflict.
    pub(super) fn drop_saved_draft(&mut self) {
        let written = self.page.written.text.clone();
        let is_own_save = self.autosaves.confirm(&written);
        let Some(draft) = self.draft().filter(|draft| draft.base != *written).cloned() else { return };
        if draft.text == *written && !self.autosaves.are_under_way() {
            self.store_draft(None);
        } else if is_own_save || draft.text == *written || self.undo_stack().has_held(&written) {
            self.store_draft(Some(CodeDraft { base: written.to_string(), ..draft }));
        }
    }
}
