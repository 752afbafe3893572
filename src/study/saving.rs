//! What the host saves for the study: the text of the file in view, a sketch's autosaves, and changes to the progress.

use std::sync::Arc;

use super::{
    Study,
    autosave::Autosave,
    progress::{Progress, ProgressChange},
};
use crate::{diagnostic::Diagnostic, project::shadertoy};

impl Study {
    pub fn is_sketch(&self) -> bool {
        self.options.is_sketch
    }

    /// Marks the open shader as a sketch, which is autosaved. A draft that an earlier window could not save is saved
    /// now.
    pub fn keep_as_sketch(&mut self) {
        self.options.is_sketch = true;
        self.refresh();
        if self.page.is_edited {
            self.autosave(&self.page.sketch.text.clone());
        }
    }

    pub fn take_autosaves(&mut self) -> Vec<Autosave> {
        self.autosaves.take_due()
    }

    pub(super) fn autosave(&mut self, text: &str) {
        if self.options.is_sketch && !self.page.has_conflict {
            let (file, known) = (self.page.sketch.file_name().to_owned(), self.page.written.text.clone());
            self.autosaves.push(Autosave { file, text: text.into(), known });
        }
    }

    /// What Save writes for the file in view: its text, or Shadertoy's JSON with all the step's passes as they are now.
    pub fn text_to_save(&self) -> Result<Arc<str>, Diagnostic> {
        let (lesson, sketch) = (self.lesson(), &self.page.sketch);
        match lesson.is_shadertoy {
            true => shadertoy::rewritten(&lesson.source, &self.step().id, |name| {
                sketch.text_of(name).map(ToString::to_string)
            })
            .map(Arc::from),
            false => Ok(sketch.text.clone()),
        }
    }

    pub fn take_unsaved(&mut self) -> Vec<ProgressChange> {
        std::mem::take(&mut self.unsaved)
    }

    /// Replaces the progress with a newer version, and applies this study's unsaved changes on top.
    pub fn catch_up(&mut self, progress: Progress) {
        self.progress = progress;
        self.unsaved.iter().for_each(|change| self.progress.apply(change));
        self.refresh();
    }
}
