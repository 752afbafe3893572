//! The forms that an article comes in: Markdown, a saved page, or copied text. Each is read by way of Markdown.

use std::path::{Path, PathBuf};

use super::{
    ErrorCheck,
    article::{self, Article},
    attachments::{Attachment, Missing, attach},
    blocks::{ArticleBlock, blocks, front_matter},
    draft::LessonDraft,
    embeds::{self, shows_shaders},
    fence::looks_whole,
    folder::SourceFolder,
    formulas, page,
    places::IllustrationSpans,
    plain::{self, Prose},
    rewritten::Rewritten,
    start::StartShader,
    title_of,
};
use crate::{
    diagnostic::{Diagnostic, Source},
    engine::Problems,
    files,
    lesson::{Course, prose::is_language_tag},
    publish::marker::Comment,
};

/// The Book of Shaders' names for languages, and their tags.
const LANGUAGES: [(&str, &str); 5] = [("ch", "zh"), ("jp", "ja"), ("kr", "ko"), ("ua", "uk"), ("gr", "el")];

/// The article that a folder stands for: its README, if that shows the folder's shaders or it has none.
pub fn of_folder(folder: &SourceFolder) -> Option<PathBuf> {
    let is_index = |path: &Path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        matches!(&*name, "readme.md" | "index.md" | "index.html")
    };
    let is_article = |path: &PathBuf| {
        let text = path.file_name().and_then(|name| folder.text(&name.to_string_lossy()).ok());
        text.is_some_and(|source| shows_shaders(source.text()) || folder.shaders().is_empty())
    };
    Course::files_in(folder.path(), is_index).ok()?.into_iter().find(is_article)
}

/// An old page may say that it is not in UTF-8.
pub fn decoded(source: Source, path: &Path) -> Result<Source, Diagnostic> {
    let mut headers = source.text().lines().take_while(|line| !line.is_empty());
    if matches!(&*files::extension(path), "mht" | "mhtml")
        || headers.any(|line| line.starts_with("Content-Type: multipart/"))
    {
        let problem = Diagnostic::error(format!("{} is a web archive, which cannot be imported", source.name()));
        return Err(problem.hint("save the page again as \"Web page, complete\""));
    }
    let recoded = || {
        let (_, rest) = source.text().split_once("charset=").filter(|_| page::is_one(&source))?;
        let label = rest.trim_start_matches(['"', '\'']).split(['"', '\'', '>', ' ', ';', '/']).next()?;
        let text =
            encoding_rs::Encoding::for_label(label.as_bytes())?.decode(&std::fs::read(path).ok()?).0.into_owned();
        Some(Source::new(source.name(), files::unix_lines(&text)))
    };
    files::require_utf8(source.clone()).or_else(|problem| files::require_utf8(recoded().ok_or(problem)?))
}

/// Whether Markdown's own rules find its code.
fn is_marked_up(text: &str, start: usize) -> bool {
    let is_mark = |(block, _): &(ArticleBlock, _)| match block {
        ArticleBlock::Code(fence) => fence.info.is_some() || looks_whole(&fence.content),
        ArticleBlock::Comment(comment) => !matches!(**comment, Comment::Other),
        _ => false,
    };
    blocks(text, start).iter().any(is_mark) || shows_shaders(text) || !embeds::printed(text).is_empty()
}

/// `README-fr.md` is in French.
fn language_in_name(path: &Path) -> Option<String> {
    let stem = path.file_stem()?.to_str()?;
    let tag = stem.get(..6).filter(|start| start.eq_ignore_ascii_case("readme")).and_then(|_| stem.get(7..))?;
    let tag = LANGUAGES.iter().find(|(name, _)| *name == tag).map_or(tag, |(_, tag)| tag).replace('_', "-");
    (tag.split('-').next()?.len() == 2).then_some(tag)
}

/// The draft for an article, and the files to write beside the `lesson`.
pub fn read(
    path: &Path,
    mut source: Source,
    start: Option<&StartShader>,
    lesson: &Path,
    error_in: ErrorCheck,
) -> Result<(LessonDraft, Vec<Attachment>), Problems> {
    let (folder, name) = (SourceFolder::of(path), source.name().to_owned());
    let (mut title, mut language, mut warnings) = (None, language_in_name(path), Vec::new());
    let is_page = page::is_one(&source);
    if is_page {
        let page = page::read(&source)?;
        source = Source::new(format!("{name} (as Markdown)"), page.markdown);
        (title, language, warnings) = (page.title, page.language, page.warnings);
    }
    let (text, body) = (source.text(), front_matter(source.text()).1);
    let edits = if is_page || is_marked_up(text, body) {
        let expansion = embeds::expand(text, &folder, error_in);
        warnings.extend(expansion.warnings);
        expansion.edits
    } else {
        let has_markup =
            text.lines().any(|line| line.starts_with("# ") || line.starts_with("## ") || line.contains("]("));
        plain::mark_up(text, body, if has_markup { Prose::Markdown } else { Prose::Plain })
    };
    let markdown = Rewritten::new(text, edits);
    let Article { mut draft, is_exported, first_heading } = article::read(&markdown.text, start, error_in);

    let is_index = ["readme", "index"].iter().any(|stem| title_of(path).to_lowercase().starts_with(stem));
    let title = title.or(first_heading.filter(|_| is_index)).filter(|title| !title.is_empty());
    draft.head.title = draft.head.title.take().or(title).or_else(|| Some(title_of(path)));
    // English is what a lesson is taken to be in, and saying so would cost it the older format.
    let language = language.filter(|tag| is_language_tag(tag) && tag.split('-').next() != Some("en"));
    draft.head.language = draft.head.language.take().or(language);

    let places = IllustrationSpans::of(&markdown.text);
    if !is_exported {
        formulas::escape_non_formulas(&mut draft, &places);
    }
    let missing = if is_exported { Missing::Stays } else { Missing::BecomesLink };
    let attachments = attach(&mut draft, &folder, lesson, &places, missing);
    for warning in draft.warnings.iter_mut().filter(|warning| warning.source.is_none()) {
        warning.span = warning.span.as_ref().map(|span| markdown.origin(span));
    }
    draft.warnings.splice(..0, warnings);
    draft.locate_warnings(&source);
    Ok((draft.with_steps(&name)?, attachments))
}
