//! Finds the number that the last edit changed. It is drawn as a uniform, so that trying one value after another, by
//! typing or by saving the file, compiles only once.

use std::sync::Arc;

use crate::{
    glsl::literal::{Literal, changed_float},
    study::StepPage,
    ui::work::{PictureKey, PictureKind},
};

#[derive(Default)]
pub struct EditedNumber {
    /// The step and the text that were last seen.
    seen: Option<(PictureKey, Arc<str>)>,
    pub literal: Option<Literal>,
}

impl EditedNumber {
    pub fn follow(&mut self, page: &StepPage) {
        let now = (PictureKey::of(page, PictureKind::Main), page.sketch.text.clone());
        if self.seen.as_ref() != Some(&now) {
            let before = self.seen.take().filter(|(step, _)| *step == now.0);
            self.literal = before.and_then(|(_, old)| changed_float(&old, &now.1));
            self.seen = Some(now);
        }
    }
}
