//! Changes to the step's code. A slider's number lives in the code, so typing it and dragging it are one thing.

use super::{
    History, Stroke, Study,
    progress::{Change, Draft, SliderRecord, StepChange},
};
use crate::{engine::Sketch, gpu::Settings, shader::inputs::Known};

impl Study {
    fn history_key(&self) -> (String, String) {
        (self.page.lesson_key.clone(), format!("{:?} {}", self.page.sheet, self.step().id))
    }

    fn history(&mut self) -> &mut History {
        self.histories.entry(self.history_key()).or_default()
    }

    pub fn can_undo(&self) -> bool {
        self.histories.get(&self.history_key()).is_some_and(History::can_undo)
    }

    pub(super) fn travel(&mut self, step: fn(&mut History, &str) -> Option<String>) {
        let shown = self.page.sketch.text.clone();
        if let Some(text) = step(self.history(), &shown) {
            self.show(&text);
        }
    }

    pub(super) fn edit(&mut self, text: &str, stroke: Stroke) {
        let shown = self.page.sketch.text.clone();
        if *shown != *text {
            self.history().note(&shown, text, stroke);
            self.show(text);
        }
    }

    /// Makes `text` the code on screen: its numbers go to the sliders, and whatever else differs is a draft.
    fn show(&mut self, text: &str) {
        let page = self.page.clone();
        let (params, mut settings) = (&page.opened.lesson.params, page.settings.clone());
        for control in Sketch::new(&text.into(), params, &Settings::new()).controls {
            if control.literal.is_some() {
                self.store_slider(&control.name, &control.value);
                settings.insert(control.name, control.value);
            }
        }
        let is_draft = *Sketch::new(&page.written.text, params, &settings).text != *text;
        let base = self.draft().map_or_else(|| page.written.text.to_string(), |draft| draft.base.clone());
        self.store_draft(is_draft.then(|| Draft { text: text.into(), base }));
    }

    fn draft(&self) -> Option<&Draft> {
        self.record().draft(self.page.sheet)
    }

    fn store_draft(&mut self, draft: Option<Draft>) {
        if self.draft() != draft.as_ref() {
            let replaces = self.draft().map(|old| old.text.clone());
            self.change_step(StepChange::Draft { sheet: self.page.sheet, draft, replaces });
        }
    }

    fn store_slider(&mut self, name: &str, value: &[f32]) {
        let written = self.page.written_value(name);
        let is_lessons_own = written == value
            || (written.iter().all(|number| *number == 0.0) && value.iter().all(|number| *number == 0.0));
        let record = (!is_lessons_own).then(|| SliderRecord { value: value.to_vec(), written });
        let (lesson, step) = (self.page.lesson_key.clone(), self.page.opened.anchor(self.page.step, name).id.clone());
        if self.progress.step(&lesson, &step).sliders.get(name) != record.as_ref() {
            self.change(Change::Step { lesson, step, change: StepChange::Slider { name: name.into(), record } });
        }
    }

    pub(super) fn set(&mut self, name: &str, value: &[f32]) {
        let page = self.page.clone();
        let control = page.sketch.control(name);
        let Some(value) = control.map_or(Some(value.to_vec()), |control| control.shape.fit(value)) else { return };
        if !value.iter().all(|number| number.is_finite()) {
            return;
        }
        if control.map_or(Known::of(name).is_some(), |control| control.literal.is_none()) {
            return self.store_slider(name, &value);
        }
        // Starting from the lesson's own text brings back its spelling when the number returns to its value.
        let (mut settings, start) = (page.sketch.settings(), if page.is_edited { &page.sketch } else { &page.written });
        settings.insert(name.into(), value);
        self.edit(&Sketch::new(&start.text, &page.opened.lesson.params, &settings).text, Stroke::Turn(name.into()));
    }

    pub(super) fn reset_slider(&mut self, name: &str) {
        let written = self.page.written_value(name);
        self.set(name, &written);
    }

    pub(super) fn reset_code(&mut self) {
        let page = self.page.clone();
        self.edit(&page.written.text, Stroke::Whole);
        self.store_draft(None);
        for control in page.sketch.controls.iter().filter(|control| control.literal.is_none()) {
            self.store_slider(&control.name, &page.written_value(&control.name));
        }
    }

    pub(super) fn settle_conflict(&mut self, keep_mine: bool) {
        let Some(draft) = self.draft().filter(|_| self.page.has_conflict).cloned() else { return };
        let theirs = self.page.written.text.to_string();
        self.change_step(StepChange::SetAside(if keep_mine { theirs.clone() } else { draft.text.clone() }));
        if keep_mine {
            self.store_draft(Some(Draft { base: theirs, ..draft }));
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

    /// When the file has become what was edited here, as after Save, there is no conflict to settle.
    pub(super) fn drop_saved_draft(&mut self) {
        let written = self.page.written.text.clone();
        let Some(draft) = self.draft().filter(|_| self.page.has_conflict).cloned() else { return };
        if draft.text == *written {
            self.store_draft(None);
        } else if self.history().has_held(&written) {
            self.store_draft(Some(Draft { base: written.to_string(), ..draft }));
        }
    }
}
