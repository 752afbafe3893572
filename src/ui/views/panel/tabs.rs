//! Above the code: a tab for each pass and file of a project.

use egui::{Button, RichText, ScrollArea, Ui};

use crate::{
    project::{self, IMAGE},
    ui::{state::Problem, views::context::ViewContext, widgets::theme::palette},
};

pub fn show(ui: &mut Ui, cx: &mut ViewContext) {
    let (study, page, colors) = (cx.study, cx.study.page(), palette(ui));
    let Some(within) = page.sketch.project_view.as_ref().filter(|within| within.project.tabs().len() > 1) else {
        return;
    };
    let row = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for (name, tab) in within.project.tabs() {
            let file = &within.project.files[tab.file];
            let is_shader_file = name == IMAGE && study.lesson().is_bare && !study.lesson().is_shadertoy;
            let label = if is_shader_file { study.course_item().entry.file_name() } else { project::label(name) };
            let is_here =
                |problem: &&Problem| problem.elsewhere.as_deref().unwrap_or(page.sketch.file_name()) == file.name;
            let has_error = cx.results.problems.iter().filter(is_here).any(|problem| problem.diagnostic.is_error());
            let is_changed = page.before.as_ref().is_some_and(|before| before.text_of(&file.name) != Some(&file.text));
            let mark = RichText::new("●").size(8.0).color(if has_error { colors.bad } else { colors.good });
            let button = if has_error || is_changed { Button::new((&*label, mark)) } else { Button::new(&*label) };
            let is_open = tab == within.tab;
            if ui
                .add(button.selected(is_open).frame_when_inactive(is_open))
                .accessible_name(format!("{label} tab"))
                .clicked()
            {
                cx.open_tab(name);
            }
        }
    };
    ScrollArea::horizontal().id_salt("tabs").show(ui, |ui| ui.horizontal(row));
}
