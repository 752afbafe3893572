//! The marks as one self-contained HTML page: the table, the common mistakes, and the gallery. To keep it small, each
//! picture is one CSS class and each distinct answer one `<template>`, however often they are shown.

use std::{cmp::Reverse, sync::Arc};

use base64::{Engine, prelude::BASE64_STANDARD};
use indexmap::IndexMap;

use super::{AnswerThumbnail, Column, Group, LearnerRow, Mark, MarkCell, Table, sheet::KIND};
use crate::{
    diagnostic::counted,
    engine::Edited,
    lesson::{DiffLine, LineChange, changes},
    project::{self, IMAGE},
    publish::prose::{self, escaped_html as text},
};

const STYLE: &str = include_str!("../../assets/marks/marks.css");
const SCRIPT: &str = include_str!("../../assets/marks/marks.js");
const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'";
/// With up to this many exercises, the column headings are horizontal.
const FEW_COLUMNS: usize = 12;
/// How much of each file of an answer is shown.
const SHOWN_BYTES: usize = 64 << 10;
/// How many exercises start unfolded, those with the most wrong answers first, and how many groups in each.
const UNFOLDED_EXERCISES: usize = 3;
const UNFOLDED_GROUPS: usize = 6;

struct HtmlReport<'a> {
    table: &'a Table,
    /// The distinct answers, keyed by column, code and message.
    answers: IndexMap<(usize, &'a Edited, &'a str), &'a MarkCell>,
}

impl Table {
    pub fn html(&self) -> String {
        let mut page = HtmlReport { table: self, answers: IndexMap::new() };
        let sections = [page.marks(), page.notes(), page.mistakes(), page.gallery()];
        let is_one_lesson = self.columns.iter().all(|column| column.lesson == self.columns[0].lesson);
        let lesson = self.columns.first().filter(|_| is_one_lesson);
        let title = text(&lesson.map_or("Marks".into(), |column| format!("Marks: {}", column.lesson_title)));
        let (mut links, mut body) = (String::new(), String::new());
        for (index, Section { heading, html }) in sections.iter().filter(|one| !one.html.is_empty()).enumerate() {
            links += &format!("<a href='#part-{index}'>{heading}</a>");
            body += &format!("<section id='part-{index}'><h2>{heading}</h2>\n{html}</section>\n");
        }
        let picture_class = |(index, picture): (usize, &Arc<AnswerThumbnail>)| {
            let ([width, height], data) = (picture.size, BASE64_STANDARD.encode(&picture.file));
            let kind = picture.media_type();
            format!(".p{index}{{aspect-ratio:{width}/{height};background-image:url(data:{kind};base64,{data})}}\n")
        };
        let pictures = String::from_iter(self.pictures.iter().enumerate().map(picture_class));
        let size = format!("{}, {}", counted(self.rows.len(), "learner"), counted(self.columns.len(), "exercise"));
        format!(
            "<!doctype html>\n<html lang='en'><meta charset='utf-8'><meta name='generator' content=\"{KIND}\">\n\
             <meta http-equiv='Content-Security-Policy' content=\"{POLICY}\">\n\
             <meta name='viewport' content='width=device-width'><title>{title}</title>\n<style>\n{STYLE}{pictures}</style>\n\
             <header><h1>{title}</h1><p>{size}</p><nav>{links}</nav></header>\n<main>\n{body}</main>\n\
             <dialog closedby='any' aria-labelledby='who'><form method='dialog'><div><h2><bdi id='who'></bdi></h2>\
             <p><bdi id='which'></bdi></p></div><button class='close'>Close</button></form>\
             <p id='verdict'></p><div id='answer'></div></dialog>\n{}<script>\n{SCRIPT}</script></html>\n",
            page.templates()
        )
    }
}

struct Section {
    heading: &'static str,
    html: String,
}

fn class(mark: Mark) -> &'static str {
    if mark == Mark::Unanswered { "none" } else { mark.word() }
}

fn picture(index: Option<usize>, caption: &str) -> String {
    let figure = |index| {
        format!(
            "<figure><div class='picture p{index}' role='img' aria-label='{caption}'></div><figcaption>{caption}</figcaption></figure>"
        )
    };
    index.map(figure).unwrap_or_default()
}

/// A verdict as HTML. Feedback is Markdown. An error quotes the learner's code, so only its backticks are interpreted.
fn message(mark: Mark, words: &str) -> String {
    if !matches!(mark, Mark::Broken | Mark::Ungraded) {
        return prose::html(words, false, |_| None);
    }
    let part = |(index, part): (usize, &str)| match index % 2 {
        0 => text(part),
        _ => format!("<code>{}</code>", text(part)),
    };
    format!("<p class='error'>{}</p>", String::from_iter(words.split('`').enumerate().map(part)))
}

/// The hints and solutions that the learner used, according to their file.
fn remarks(cell: &MarkCell) -> String {
    let is_right = matches!(cell.mark, Mark::Solved | Mark::Shown | Mark::Open);
    let remarks = [
        (cell.hints > 0).then(|| counted(cell.hints, "hint")),
        (cell.saw_solution && cell.mark != Mark::Shown).then(|| "saw the solution".into()),
        (cell.was_solved && !is_right).then(|| "the file says that it was solved once".into()),
    ];
    remarks.into_iter().flatten().map(|remark| format!(" · {remark}")).collect()
}

impl<'a> HtmlReport<'a> {
    fn marks(&mut self) -> Section {
        let Table { columns, rows, .. } = self.table;
        let key = |mark: Mark| {
            let (class, meaning, count) = (class(mark), mark.meaning(), self.table.count(mark));
            (count > 0).then(|| format!("<li><i class='mark {class}'></i>{meaning} <b>{count}</b></li>"))
        };
        let mut html = format!("<ul class='key'>{}", String::from_iter(Mark::ALL.into_iter().filter_map(key)));
        if rows.iter().flat_map(|row| &row.cells).any(|cell| cell.hints > 0) {
            html += "<li><i class='mark solved hinted'></i>With hints</li>";
        }
        html += "</ul>\n";
        let roomy = if columns.len() <= FEW_COLUMNS { " roomy" } else { "" };
        html += &format!("<div class='sheet{roomy}'><table><thead><tr><td colspan='2'></td>");
        for lesson in columns.chunk_by(|a, b| a.lesson == b.lesson) {
            let (count, title) = (lesson.len(), text(&lesson[0].lesson_title));
            html += &format!("<th colspan='{count}' title='{title}'><span>{title}</span></th>");
        }
        html += "</tr>\n<tr id='exercises'><th scope='col'>Learner</th><th scope='col'>Solved</th>";
        for column in columns {
            let (lesson, title) = (text(&column.lesson_title), text(&column.title));
            html += &format!("<th scope='col' title='{lesson}: {title}'><span>{title}</span></th>");
        }
        html += "</tr></thead><tbody>\n";
        for (index, row) in rows.iter().enumerate() {
            let note = if row.notes.is_empty() { String::new() } else { format!(" <a href='#note-{index}'>note</a>") };
            let (name, solved) = (text(&row.name), row.count(Mark::Solved));
            html += &format!("<tr><th scope='row'><bdi>{name}</bdi>{note}</th><td class='total'>{solved}</td>");
            for (column, cell) in row.cells.iter().enumerate() {
                html += &format!("<td>{}</td>", self.button(column, cell));
            }
            html += "</tr>\n";
        }
        html += "</tbody><tfoot><tr><th scope='row'>Solved by</th><td></td>";
        for (index, column) in columns.iter().enumerate() {
            let solved = rows.iter().filter(|row| row.cells[index].mark == Mark::Solved).count();
            html += &if column.is_open { "<td></td>".into() } else { format!("<td>{solved}</td>") };
        }
        Section { heading: "Learners", html: html + "</tr></tfoot></table></div>\n" }
    }

    fn button(&mut self, column: usize, cell: &'a MarkCell) -> String {
        let remarks = remarks(cell);
        if cell.mark == Mark::Unanswered && remarks.is_empty() {
            return "<i class='mark none'></i>".into();
        }
        let answer = self.answers.insert_full((column, &cell.code, &cell.message), cell).0;
        let (class, meaning) = (class(cell.mark), cell.mark.meaning());
        let hinted = if cell.hints > 0 { " hinted" } else { "" };
        format!("<button class='mark {class}{hinted}' title='{meaning}{remarks}' value='{answer}'></button>")
    }

    fn notes(&self) -> Section {
        let fault = |column: &Column| {
            let (name, reason) = (text(&column.name()), text(column.fault.as_ref()?));
            Some(format!("<dt>{name}</dt><dd>This exercise is not graded, as it cannot be drawn: {reason}</dd>\n"))
        };
        let notes = |(index, row): (usize, &LearnerRow)| {
            let notes = String::from_iter(row.notes.iter().map(|note| format!("<dd>{}</dd>", text(note))));
            (!notes.is_empty()).then(|| format!("<dt id='note-{index}'><bdi>{}</bdi></dt>{notes}\n", text(&row.name)))
        };
        let faults = self.table.columns.iter().filter_map(fault);
        let html = String::from_iter(faults.chain(self.table.rows.iter().enumerate().filter_map(notes)));
        Section { heading: "Notes", html: if html.is_empty() { html } else { format!("<dl>\n{html}</dl>") } }
    }

    /// A button that stands for a cell of the table.
    fn link(&self, row: usize, column: usize, picture: &str) -> String {
        format!("<button data-cell='{row} {column}'>{picture}<bdi>{}</bdi></button>", text(&self.table.rows[row].name))
    }

    fn mistakes(&self) -> Section {
        let missed = |column: &Column| column.groups.iter().map(|group| group.rows.len()).sum::<usize>();
        let mut columns = Vec::from_iter(self.table.columns.iter().enumerate().filter(|(_, own)| missed(own) > 0));
        columns.sort_by_key(|(_, column)| Reverse(missed(column)));
        let mut html = String::new();
        for (rank, (index, column)) in columns.into_iter().enumerate() {
            let (title, name, count) = (text(&column.title), text(&column.name()), missed(column));
            let (open, all) = (if rank < UNFOLDED_EXERCISES { " open" } else { "" }, self.table.rows.len());
            let cards = |groups: &[Group]| {
                let cards = groups.iter().map(|group| self.group(index, group));
                format!("<div class='groups'>\n{}</div>", String::from_iter(cards))
            };
            let (first, rest) = column.groups.split_at(column.groups.len().min(UNFOLDED_GROUPS));
            let more = match rest.len() {
                0 => String::new(),
                more => format!("<details class='more'><summary>{more} more</summary>{}</details>", cards(rest)),
            };
            html += &format!(
                "<details{open}><summary><bdi>{title}</bdi> <code>{name}</code><span class='missed'>{count} of {all} missed it</span>\
                 <meter value='{count}' max='{all}'></meter></summary>{}{more}</details>\n",
                cards(first)
            );
        }
        Section { heading: "What to explain next", html }
    }

    fn group(&self, column: usize, group: &Group) -> String {
        let pictures = picture(group.picture, "Theirs") + &picture(group.goal, "Goal");
        let (count, words) = (counted(group.rows.len(), "learner"), message(group.mark, &group.message));
        let names = String::from_iter(group.rows.iter().map(|&row| self.link(row, column, "")));
        let class = class(group.mark);
        format!(
            "<article><h3><i class='mark {class}'></i>{count}</h3><div class='pictures'>{pictures}</div>{words}\
             <div class='names'>{names}</div></article>\n"
        )
    }

    fn gallery(&self) -> Section {
        let mut html = String::new();
        for (index, column) in self.table.columns.iter().enumerate() {
            let piece = |(row, own): (usize, &LearnerRow)| {
                let picture = own.cells[index].picture.filter(|_| own.cells[index].mark == Mark::Open)?;
                Some(self.link(row, index, &format!("<span class='picture p{picture}'></span>")))
            };
            let pieces = String::from_iter(self.table.rows.iter().enumerate().filter_map(piece));
            if !pieces.is_empty() {
                let (title, name) = (text(&column.title), text(&column.name()));
                html +=
                    &format!("<h3><bdi>{title}</bdi> <code>{name}</code></h3><div class='gallery'>{pieces}</div>\n");
            }
        }
        Section { heading: "Gallery", html }
    }

    fn templates(&self) -> String {
        let template = |(index, (&(column, ..), &cell)): (usize, (&(usize, &Edited, &str), &&MarkCell))| {
            let pictures = picture(cell.picture, "Theirs") + &picture(cell.goal, "Goal");
            let words = match &cell.place {
                Some(place) => message(cell.mark, &format!("{place}: {}", cell.message)),
                None => message(cell.mark, &cell.message),
            };
            let code = String::from_iter(cell.code.keys().map(|file| listing(&self.table.columns[column], cell, file)));
            format!("<template id='answer-{index}'>{words}<div class='pictures'>{pictures}</div>{code}</template>\n")
        };
        self.answers.iter().enumerate().map(template).collect()
    }
}

/// One file of an answer, with the lines that are not the starting code's marked.
fn listing(column: &Column, cell: &MarkCell, file: &str) -> String {
    let whole = &cell.code[file];
    let code = &whole[..whole.floor_char_boundary(SHOWN_BYTES)];
    let blamed = cell.place.as_ref().filter(|place| place.file == file).map(|place| place.line);
    let line = |line: DiffLine| match line.change {
        LineChange::Removed => format!("<del>{}</del>", text(&line.text)),
        _ if Some(line.number) == blamed => format!("<mark>{}</mark>", text(&line.text)),
        LineChange::Added => format!("<ins>{}</ins>", text(&line.text)),
        LineChange::Same => format!("<span>{}</span>", text(&line.text)),
    };
    let lines =
        String::from_iter(changes(column.start.get(file).map_or("", |start| start), code).into_iter().map(line));
    let heading = if file == IMAGE { String::new() } else { format!("<h3>{}</h3>", text(&project::label(file))) };
    let cut = if code.len() < whole.len() { "<p>The rest is too long to show.</p>" } else { "" };
    format!("{heading}<pre class='code'>{lines}</pre>{cut}")
}
