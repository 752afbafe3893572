//! Keeps the saved theme, zoom and window size in step with egui and the window.

use egui::ThemePreference;

use super::App;
use crate::{
    gpu::Size,
    study::{
        Command,
        progress::{Preferences, Theme},
    },
};

impl App {
    pub fn remember_size(&mut self, window: Size) {
        if window != self.study.preferences().window {
            self.study.apply(Command::SetPreferences(Preferences { window, ..self.study.preferences() }));
        }
    }

    /// Gives egui the saved theme and zoom, and saves a zoom that its own keys have changed.
    pub(super) fn follow_preferences(&mut self, context: &egui::Context) {
        let wanted = self.study.preferences();
        if self.applied.is_none_or(|applied| (applied.theme, applied.zoom) != (wanted.theme, wanted.zoom)) {
            context.set_theme(match wanted.theme {
                Theme::System => ThemePreference::System,
                Theme::Light => ThemePreference::Light,
                Theme::Dark => ThemePreference::Dark,
            });
            context.set_zoom_factor(wanted.zoom.clamp(0.5, 4.0));
            self.applied = Some(wanted);
        } else if context.zoom_factor() != wanted.zoom && context.current_pass_index() == 0 {
            self.study
                .apply(Command::SetPreferences(Preferences { zoom: context.zoom_factor().clamp(0.5, 4.0), ..wanted }));
        }
    }
}
