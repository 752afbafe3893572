//! Any text is read as Shadertoy's JSON. It gives projects, or an error inside the file, and new code that is written
//! into it reads back with all else unchanged.
#![no_main]

use shaderstep::{
    diagnostic::Source,
    files,
    project::{Assets, IMAGE, Project, shadertoy},
};

const NEW_CODE: &str = "// \"new\" \\ code\n";

libfuzzer_sys::fuzz_target!(|text: &str| {
    let source = Source::new("a.json", files::unix_lines(text));
    let mut shaders = match shadertoy::read(&source) {
        Ok(shaders) => shaders,
        Err(problem) => {
            assert!(problem.span.clone().is_none_or(|span| source.text().get(span).is_some()));
            return drop(problem.to_string());
        }
    };
    for shader in &shaders {
        assert_eq!(shader.parts[0].name, IMAGE);
        if let Some(project) = Project::resolve(&shader.parts, &Default::default(), &Assets::default()) {
            (0..project.passes.len()).for_each(|pass| drop(project.unit(pass)));
        }
    }
    let json = shadertoy::rewritten(&source, &shaders[0].id, |part| (part == IMAGE).then(|| NEW_CODE.into())).unwrap();
    let again = shadertoy::read(&Source::new("a.json", &*json)).expect(&json);
    shaders[0].parts[0].code = NEW_CODE.into();
    assert!(again.iter().map(|shader| &shader.parts).eq(shaders.iter().map(|shader| &shader.parts)), "{json}");
});
