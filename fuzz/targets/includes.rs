//! The input is shader files with a `$` between them: `0.glsl`, which is the image, then `1.glsl` and so on. Their
//! `#include`, `#iChannel` and sampler comments are resolved. Every error lies inside its file, and every line that is
//! spliced into a pass maps back to where it came from.
#![no_main]

use shaderstep::{
    diagnostic::Diagnostic,
    files,
    project::{Assets, Blob, IMAGE, Part, Project, SplicedPass},
};

fn check_source_map(project: &Project, pass: &SplicedPass, index: usize) {
    let (file, mut start) = (&project.files[index], 0);
    for line in file.text.split_inclusive('\n') {
        let span = start..start + line.len();
        start = span.end;
        let Some(spliced) = pass.find(index, &span) else { continue };
        assert_eq!(&pass.text[spliced.clone()], line);
        let placed = pass.place(project, Diagnostic::error("see line 1").at(spliced));
        assert_eq!((placed.file.as_ref().map(|own| &own.name), &placed.span), (Some(&file.name), &Some(span)));
    }
}

libfuzzer_sys::fuzz_target!(|input: &str| {
    let input = files::unix_lines(input);
    let texts = Vec::from_iter(input.split('$'));
    let mut assets = Assets { own_name: "0.glsl".into(), ..Assets::default() };
    assets.files.insert("a.png".into(), Ok(Blob::new(b"Images are decoded only for drawing.")));
    for (index, text) in texts.iter().enumerate().skip(1) {
        assets.files.insert(format!("{index}.glsl"), Ok(Blob::new(text.as_bytes())));
    }
    let image = Part { name: IMAGE.into(), code: texts[0].into(), ..Part::default() };
    let Some(project) = Project::gather(&[image], &mut assets) else { return };
    assert!(project.wanted.is_empty());
    for error in &project.errors {
        let file = error.file.as_ref().expect("an error names its file");
        assert!(error.span.clone().is_none_or(|span| file.text.get(span).is_some()), "{error:?}");
    }
    for pass in (0..project.passes.len()).map(|pass| project.unit(pass)) {
        (0..project.files.len()).for_each(|file| check_source_map(&project, &pass, file));
    }
});
