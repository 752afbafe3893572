//! A file to open, or one to save: code, progress, a picture, a video, or the piece for another host.

use std::path::{Path, PathBuf};

use egui::{DragValue, RichText, Ui};

use super::parts::{DialogButtons, heading, text_field};
use crate::{
    files,
    gpu::{FRAMES_PER_SECOND, MAX_SIDE, Size},
    publish::{
        piece::PieceFormat,
        video::{MAX_SECONDS, Video},
    },
    ui::{
        state::{Action, Dialog, ExportKind, wording},
        views::context::ViewContext,
        widgets::{self, theme::palette},
    },
};

const PICTURE_SIZES: [(&str, Size); 3] = [("Square", [1080, 1080]), ("HD", [1920, 1080]), ("4K", [3840, 2160])];
const VIDEO_SIZES: [(&str, Size); 3] = [("Square", [1080, 1080]), ("16:9", [1920, 1080]), ("9:16", [1080, 1920])];

pub fn picture_size(cx: &ViewContext) -> Size {
    cx.study.lesson().size_at_height(1080).map(|side| side.min(MAX_SIDE))
}

fn usual_video(cx: &ViewContext) -> Video {
    let size = picture_size(cx).map(|side| side.min(3840).next_multiple_of(2));
    Video { size, start: 0.0, seconds: 10.0, fps: FRAMES_PER_SECOND as u32 }
}

impl Dialog {
    /// It suggests a name beside the open file or, for a built-in lesson or a sketch, in the home folder.
    pub fn save(cx: &ViewContext, what: ExportKind) -> Self {
        let (study, lesson) = (cx.study, cx.study.lesson());
        let stem = files::safe_name(&match lesson.is_bare {
            true if what == ExportKind::Code && !study.is_sketch() => format!("{}-copy", lesson.id),
            true => lesson.id.clone(),
            false => format!("{}-{}", lesson.id, study.step().id),
        });
        let extension = if what == ExportKind::Code && lesson.is_shadertoy { "json" } else { what.extension() };
        let name = match what {
            ExportKind::Progress => "shaderstep-progress",
            ExportKind::NewLesson => "my-lesson",
            ExportKind::MarksCsv | ExportKind::MarksPage => "marks",
            _ => &stem,
        };
        Self::save_as(cx, what, &format!("{name}.{extension}"))
    }

    pub fn save_as(cx: &ViewContext, what: ExportKind, name: &str) -> Self {
        let own = cx.study.course_item().entry.path().filter(|_| !cx.study.is_sketch());
        let beside = own.and_then(|path| Some(std::path::absolute(path).ok()?.parent()?.to_owned()));
        let folder = if cx.view.host_info.is_browser { None } else { beside.or(std::env::home_dir()) };
        Self::Save { what, path: folder.unwrap_or_default().join(name).display().to_string() }
    }

    pub fn take_out(cx: &ViewContext) -> Self {
        Self::save(cx, ExportKind::Video(usual_video(cx)))
    }
}

/// A typed path, where `~` stands for the home folder.
pub(super) fn typed(path: &str) -> PathBuf {
    let at_home = path.trim().strip_prefix("~/").zip(std::env::home_dir());
    at_home.map_or_else(|| path.trim().into(), |(rest, home)| home.join(rest))
}

pub(super) fn open(ui: &mut Ui, cx: &mut ViewContext, path: &mut String) -> DialogButtons {
    heading(ui, "Open");
    ui.label(
        "A lesson, a shader, a folder of either, a photo for the shader to read, a progress file, handed-in work or a shared link. \
         You can also drop a file on the window.",
    );
    let is_entered = path_field(ui, cx, path, false);
    let buttons = vec![("Open", Action::Open(typed(path))), ("Built-in course", Action::Open(PathBuf::new()))];
    DialogButtons { buttons, is_entered, is_done: false }
}

pub(super) fn save(ui: &mut Ui, cx: &mut ViewContext, what: &mut ExportKind, path: &mut String) -> DialogButtons {
    let mut is_possible = true;
    match what {
        ExportKind::Code => heading(ui, "Save the code"),
        ExportKind::NewLesson | ExportKind::Lesson => heading(ui, "A lesson of your own"),
        ExportKind::HandIn => heading(ui, "Where shall the file go?"),
        ExportKind::MarksCsv | ExportKind::MarksPage => heading(ui, "Save the marks"),
        ExportKind::Progress => {
            heading(ui, "Save your progress");
            ui.label("Open the file in shaderstep anywhere, in a browser or on a desktop, to go on there.");
        }
        _ => {
            heading(ui, "Take it out");
            kinds(ui, cx, what, path);
        }
    }
    match what {
        ExportKind::Picture(size) => size_fields(ui, size, PICTURE_SIZES),
        ExportKind::Video(video) => is_possible = video_fields(ui, video),
        ExportKind::Piece(format) => drop(ui.label(match format {
            PieceFormat::Shadertoy => "Code to paste into Shadertoy, with your sliders' values written into it.",
            PieceFormat::Page => "One small file that fills the browser's window, and needs nothing else.",
            PieceFormat::Three => "A page that draws it with three.js, as a start for a scene of your own.",
            PieceFormat::P5 => "A page that draws it with p5.js, as a start for a sketch of your own.",
        })),
        _ => {}
    }
    let is_entered = path_field(ui, cx, path, true);
    let save = is_possible.then(|| ("Save", Action::Write { what: *what, path: typed(path), replace: false }));
    let copy = if let ExportKind::Picture(size) = *what { Some(("Copy", Action::CopyPicture(size))) } else { None };
    DialogButtons { buttons: save.into_iter().chain(copy).collect(), is_entered, is_done: false }
}

fn kinds(ui: &mut Ui, cx: &ViewContext, what: &mut ExportKind, path: &mut String) {
    let pieces = PieceFormat::ALL.map(|(_, format)| (format.label(), ExportKind::Piece(format)));
    let all = [("Video", ExportKind::Video(usual_video(cx))), ("Still", ExportKind::Picture(picture_size(cx)))]
        .into_iter()
        .chain(pieces);
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for (label, kind) in all {
            let is_chosen = kind == *what
                || matches!(
                    (kind, *what),
                    (ExportKind::Video(_), ExportKind::Video(_)) | (ExportKind::Picture(_), ExportKind::Picture(_))
                );
            if ui.selectable_label(is_chosen, label).clicked() && !is_chosen {
                (*what, *path) = (kind, Path::new(path).with_extension(kind.extension()).display().to_string());
            }
        }
    });
}

fn size_fields(ui: &mut Ui, size: &mut Size, presets: [(&str, Size); 3]) {
    ui.horizontal_wrapped(|ui| {
        for (side, name) in size.iter_mut().zip(["Width", "Height"]) {
            let label = ui.label(name);
            ui.add(DragValue::new(side).range(1..=MAX_SIDE)).labelled_by(label.id);
        }
        for (name, preset) in presets {
            ui.selectable_value(size, preset, name);
        }
    });
}

/// Returns whether such a video can be made.
fn video_fields(ui: &mut Ui, video: &mut Video) -> bool {
    size_fields(ui, &mut video.size, VIDEO_SIZES);
    ui.horizontal_wrapped(|ui| {
        for (seconds, name, least) in [(&mut video.seconds, "Length", 0.1), (&mut video.start, "from", 0.0)] {
            let label = ui.label(name);
            ui.add(DragValue::new(seconds).range(least..=MAX_SECONDS).speed(0.1).max_decimals(2).suffix(" s"))
                .labelled_by(label.id);
        }
        [30, 60].into_iter().for_each(|fps| _ = ui.selectable_value(&mut video.fps, fps, format!("{fps} fps")));
    });
    let checked = video.check();
    match &checked {
        Ok(()) => ui.label(
            RichText::new(format!("An MP4 of {} frames, each drawn exactly, however long that takes.", video.frames()))
                .small()
                .weak(),
        ),
        Err(problem) => ui.label(widgets::with_code(ui, &wording::with_location(problem), palette(ui).bad)),
    };
    checked.is_ok()
}

/// Returns whether Enter was pressed in it.
pub(super) fn path_field(ui: &mut Ui, cx: &mut ViewContext, path: &mut String, saves: bool) -> bool {
    let browses = !cx.view.host_info.is_browser;
    let width = ui.available_width() - if browses { 84.0 } else { 0.0 };
    let row = |ui: &mut Ui| {
        let is_entered = text_field(ui, path, "Path", width);
        if browses && ui.button("Browse…").clicked() {
            cx.actions.push(Action::Browse { to_save: saves.then(|| typed(path)) });
        }
        is_entered
    };
    ui.horizontal(row).inner
}
