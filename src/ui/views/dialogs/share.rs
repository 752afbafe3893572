//! A link that holds the code, and the frame that embeds it.

use egui::{Key, TextEdit, Ui};

use super::parts::{DialogButtons, heading};
use crate::ui::{state::Action, views::context::ViewContext};

pub fn show(ui: &mut Ui, cx: &mut ViewContext, fragment: &str) -> DialogButtons {
    let host_info = &mut cx.view.host_info;
    heading(ui, "Share");
    ui.label("The link holds your code and sliders. Nothing is uploaded.");
    if !host_info.is_browser {
        let label = ui.label("To open in a browser, it needs the address of an exported site:");
        ui.add(TextEdit::singleline(&mut host_info.site).hint_text("https://…").desired_width(f32::INFINITY))
            .labelled_by(label.id);
    }
    let site = host_info.site.trim().split(['?', '#']).next().unwrap_or_default().replace('"', "%22");
    let link = format!("{}#{fragment}", if site.is_empty() { "shaderstep:" } else { &site });
    ui.add(TextEdit::singleline(&mut &*link).desired_width(f32::INFINITY)).accessible_name("Link");
    let frame = format!(r#"<iframe src="{site}?embed#{fragment}" width="600" height="400" title="A shader"></iframe>"#);
    let embed = (!site.is_empty()).then_some(("Copy as an iframe", Action::CopyText(frame)));
    DialogButtons {
        buttons: [("Copy the link", Action::CopyText(link))].into_iter().chain(embed).collect(),
        is_entered: ui.memory(|memory| memory.focused().is_none()) && ui.input(|input| input.key_pressed(Key::Enter)),
        is_done: false,
    }
}
