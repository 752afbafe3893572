//! The static site: an article for each lesson, for a course a page that lists them, and the player that runs them.
//! The templates escape all that they are given, except prose that `prose::html` has made harmless.

use base64::{Engine as _, engine::general_purpose::STANDARD};
use minijinja::{Environment, Value, context, syntax::SyntaxConfig, value::Serde};

use super::{Options, OutputFile, RenderedStep, listing, player};
use crate::{
    diagnostic::Diagnostic,
    files,
    lesson::{Lesson, format::Numbers, prose::Illustration},
    project::{self, Blob},
    publish::{
        Names,
        draft::LessonDraft,
        numbered, prose,
        site::{SiteLesson, SiteManifest},
        typeset,
    },
};

macro_rules! templates {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../../assets/site/", $name)))),*] };
}

const TEMPLATES: [(&str, &str); 4] = templates!("page.html", "course.html", "lesson.html", "step.html");
const STYLE: &str = include_str!("../../../assets/site/site.css");
const ICON: &[u8] = include_bytes!("../../../assets/icon.png");

pub fn files(lessons: Vec<(&Lesson, Vec<RenderedStep>)>, options: &Options) -> Result<Vec<OutputFile>, Diagnostic> {
    let failed = |error: minijinja::Error| Diagnostic::error(format!("cannot make the site: {error:#}"));
    let mut templates = Environment::new();
    templates.set_syntax(SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build().map_err(failed)?);
    TEMPLATES.iter().try_for_each(|(name, text)| templates.add_template(name, text)).map_err(failed)?;

    // A lesson's folder has no number, so that links to it outlive a change of the order.
    let mut names = Names::default();
    names.unique("assets");
    let mut publish = |(lesson, drawn): &(&Lesson, Vec<RenderedStep>)| {
        let folder = options.course.as_ref().map(|_| names.unique(&files::safe_name(&lesson.id).to_lowercase()));
        published(lesson, drawn, folder.unwrap_or_default())
    };
    let published: Vec<_> = lessons.iter().map(&mut publish).collect();
    let illustrations = Vec::from_iter(lessons.iter().map(|(lesson, _)| illustrations(lesson)));
    let assets =
        player::assets(&published, &Vec::from_iter(illustrations.iter().flatten().map(|own| (own.key, &own.blob))));
    let site = describe(&assets, options);
    let shared = context! {
        style => Value::from_safe_string(STYLE.to_owned() + &super::listing::color_variables()),
        version => &site.version,
        site => player::HAS_PLAYER.then(|| in_script(&site)),
    };
    let render = |name: &str, values: Value| {
        let page = templates.get_template(name).and_then(|page| page.render(context!(..values, ..shared.clone())));
        page.map(String::into_bytes).map_err(failed)
    };

    // The course's page shows the steps too. It is one level up, so its paths start with the lesson's folder.
    let values_in = |is_course_page: bool| {
        let all = lessons.iter().zip(&published).zip(&illustrations);
        Vec::from_iter(all.map(|(((lesson, drawn), own), illustrations)| {
            let folder = if is_course_page { path_to(own) } else { String::new() };
            lesson_values(lesson, drawn, own, options, &|markdown| {
                illustrated(markdown, lesson, illustrations, &folder)
            })
        }))
    };
    let values = values_in(false);
    let (mut files, mut pictures) = (Vec::new(), Vec::new());
    if let Some(title) = &options.course {
        files.push(OutputFile::new(
            "index.html",
            render(
                "course.html",
                context!(title, lessons => values_in(true), root => "", ..course_language(&lessons)),
            )?,
        ));
    }
    let title = options.course.clone().unwrap_or_else(|| lessons[0].0.title.clone());
    for (index, ((lesson, drawn), own)) in lessons.into_iter().zip(&published).enumerate() {
        let page = context! {
            lesson => &values[index],
            title => &lesson.title,
            summary => &lesson.summary,
            course => &options.course,
            root => if own.folder.is_empty() { "" } else { "../" },
            name => in_script(&own.folder),
            next_lesson => values.get(index + 1),
            ..language(lesson)
        };
        let folder = path_to(own);
        files.push(OutputFile::new(format!("{folder}index.html"), render("lesson.html", page)?));
        let file = |(index, drawn): (usize, RenderedStep)| {
            OutputFile::new(format!("{folder}{}", picture(lesson, index, &drawn)), drawn.picture)
        };
        let copy =
            |own: &Published| OutputFile::new(format!("{folder}{}", own.path), own.blob.bytes().unwrap_or_default());
        pictures.extend(illustrations[index].iter().map(copy));
        pictures.extend(drawn.into_iter().enumerate().map(file));
    }
    files.push(OutputFile::new("assets/icon.png", ICON));
    let extras = player::extras(&site, &title, &assets, &Vec::from_iter(files.iter().map(|file| file.path.clone())));
    Ok([files, pictures, assets, extras].into_iter().flatten().collect())
}

fn language(lesson: &Lesson) -> Value {
    context!(language => lesson.language.as_deref().unwrap_or("en"), direction => if lesson.is_right_to_left() { "rtl" } else { "ltr" })
}

fn course_language(lessons: &[(&Lesson, Vec<RenderedStep>)]) -> Value {
    language(lessons[0].0)
}

/// A figure or a formula, as a file of the site.
struct Published {
    illustration: Illustration,
    /// Its key in `assets/figures.js`.
    key: u64,
    /// Its path from the lesson's folder. It is made from a checksum, so that a name in a lesson cannot lead outside
    /// the site.
    path: String,
    blob: Blob,
}

/// The lesson's illustrations that can be read. `check` reports the others.
fn illustrations(lesson: &Lesson) -> Vec<Published> {
    let all = indexmap::IndexSet::<_>::from_iter(lesson.steps.iter().flat_map(|step| lesson.illustrations(step)));
    let publish = |illustration: Illustration| {
        let (name, blob) = (illustration.asset_name(), typeset::source(lesson, &illustration).ok()?);
        let extension = if prose::is_svg(&name) { "svg".into() } else { files::extension(name.as_ref()) };
        let key = u64::from(blob.clone());
        Some(Published { illustration, key, path: format!("figures/{key:016x}.{extension}"), blob })
    };
    all.into_iter().filter_map(publish).collect()
}

fn illustrated(markdown: &str, lesson: &Lesson, illustrations: &[Published], folder: &str) -> Value {
    let find = |wanted: &Illustration| {
        let own = illustrations.iter().find(|own| own.illustration == *wanted)?;
        Some((format!("{folder}{}", own.path), own.blob.bytes()?))
    };
    Value::from_safe_string(prose::html(markdown, lesson.has_maths, find))
}

fn describe(assets: &[OutputFile], options: &Options) -> SiteManifest {
    let conditions = &options.conditions;
    let mut site = SiteManifest {
        version: String::new(),
        is_course: options.course.is_some(),
        title: options.course.clone(),
        // With `--set`, a built-in lesson's code differs from what learners' saved drafts were based on, so it must not
        // share their progress.
        is_built_in: options.is_built_in && conditions.settings.is_empty(),
        time: conditions.time,
        canvas: conditions.size,
    };
    let mut checksum = crc32fast::Hasher::new();
    checksum.update(in_script(&site).to_string().as_bytes());
    assets.iter().for_each(|file| checksum.update(&file.bytes));
    site.version = format!("{:08x}", checksum.finalize());
    site
}

/// JSON in which nothing can end the script element that holds it.
fn in_script(value: &impl serde::Serialize) -> Value {
    Value::from_safe_string(serde_json::json!(value).to_string().replace('<', "\\u003c"))
}

/// The lesson as the player gets it: with the sliders where the pictures have them, and without its file's comments.
fn published(lesson: &Lesson, drawn: &[RenderedStep], folder: String) -> SiteLesson {
    let mut draft = LessonDraft::of(lesson);
    for (step, drawn) in draft.steps.iter_mut().zip(drawn) {
        step.take_code(&drawn.sketch);
        for uniform in drawn.sketch.controls.iter().filter(|control| control.literal.is_none()) {
            if uniform.param.default.is_some() || uniform.value.iter().any(|&part| part != 0.0) {
                let param = draft.head.params.entry(uniform.name.clone()).or_default();
                param.default = Some(Numbers::Many(uniform.value.clone()));
            }
        }
    }
    let name = std::path::Path::new(lesson.source.name()).file_name().unwrap_or_default().display().to_string();
    let (name, text) = match lesson.is_bare {
        true if draft.head.params.is_empty() && !lesson.is_shadertoy => (name, draft.steps[0].code.to_string()),
        true => (format!("{}.toml", lesson.id), draft.toml()),
        false if lesson.is_shadertoy => (format!("{}.toml", lesson.id), draft.toml()),
        false => (name, draft.toml()),
    };
    let mut anchors = Names::default();
    let steps =
        lesson.steps.iter().map(|step| (anchors.unique(&files::safe_name(&step.id)), step.id.clone())).collect();
    let illustrations = Vec::from_iter(
        illustrations(lesson).iter().map(|own| (own.illustration.asset_name(), format!("{:016x}", own.key))),
    );
    let images = Vec::from_iter(
        lesson
            .steps
            .iter()
            .filter_map(|step| step.project(&lesson.assets))
            .flat_map(|project| Vec::from_iter(project.images().cloned())),
    );
    let is_for_shaders = |(name, blob): &(&String, &Result<Blob, _>)| {
        illustrations.iter().all(|own| own.0 != **name) || blob.as_ref().is_ok_and(|blob| images.contains(blob))
    };
    let files = lesson.assets.files.iter().filter(is_for_shaders);
    let files =
        files.filter_map(|(name, blob)| Some((name.clone(), STANDARD.encode(blob.as_ref().ok()?.bytes()?)))).collect();
    SiteLesson { name, text, files, illustrations, textures: lesson.assets.textures.clone(), folder, steps }
}

fn path_to(lesson: &SiteLesson) -> String {
    if lesson.folder.is_empty() { String::new() } else { format!("{}/", lesson.folder) }
}

fn picture(lesson: &Lesson, index: usize, drawn: &RenderedStep) -> String {
    format!("pictures/{}.{}", numbered(index, lesson.steps.len(), &lesson.steps[index].id), drawn.extension)
}

fn lesson_values(
    lesson: &Lesson,
    drawn: &[RenderedStep],
    own: &SiteLesson,
    options: &Options,
    prose: &dyn Fn(&str) -> Value,
) -> Value {
    let mut steps = Vec::new();
    for (index, step) in lesson.steps.iter().enumerate() {
        let (sketch, parent) = (&drawn[index].sketch, step.parent.map(|parent| &drawn[parent].sketch));
        let versions = |name: &str| {
            let code = sketch.text_of(name).unwrap_or(&sketch.text);
            (parent.map_or(&**code, |parent| parent.text_of(name).map_or("", |old| old)), code)
        };
        let (old, code) = versions(&step.focus);
        let is_other =
            |name: &&str| *name != step.focus && (parent.is_none() || versions(name).0 != &**versions(name).1);
        let listed = |name: &str| context!(name => project::label(name), rows => Serde(listing::rows(versions(name).0, versions(name).1)));
        let others = Vec::from_iter(sketch.files().into_iter().map(|file| file.0).filter(is_other).map(listed));
        let exercise = step.exercise.as_ref().zip(step.parent).map(|((exercise, _), _)| {
            context! {
                task => prose(exercise.task.as_ref().unwrap_or(&step.text)),
                explanation => prose(exercise.task.as_ref().map_or("", |_| &step.text)),
                hints => Vec::from_iter(exercise.hints.iter().map(|hint| prose(hint))),
                is_open => exercise.open,
                offers_solution => exercise.offers_solution() && (!exercise.open || parent.is_none_or(|parent| parent != sketch)),
                rows => Serde(listing::rows(old, old)),
            }
        });
        let branch = step.parent.filter(|parent| parent + 1 != index);
        steps.push(context! {
            exercise,
            anchor => &own.steps[index].0,
            number => index + 1,
            title => &step.title,
            text => prose(&step.text),
            basics => step.basics.as_deref().map(prose),
            question => step.prediction.as_deref().map(|question| prose(if question.is_empty() { "What will this change draw?" } else { question })),
            picture => picture(lesson, index, &drawn[index]),
            branch => branch.map(|parent| context!(anchor => &own.steps[parent].0, title => &lesson.steps[parent].title)),
            file => (sketch.files().len() > 1).then(|| project::label(&step.focus)),
            rows => Serde(listing::rows(old, code)),
            others,
        });
    }
    let cover = lesson.steps.iter().rposition(|step| step.exercise.is_none()).unwrap_or(0);
    context! {
        steps,
        folder => path_to(own),
        cover => picture(lesson, cover, &drawn[cover]),
        title => &lesson.title,
        summary => &lesson.summary,
        part => &lesson.part,
        aspect => options.conditions.size.is_some() || lesson.aspect.is_some(),
        size => options.conditions.size.unwrap_or(lesson.default_size()),
        ..language(lesson)
    }
}
