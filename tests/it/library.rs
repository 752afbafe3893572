//! The library's functions against closed forms, and the search that finds them.

use serde::Deserialize;
use shaderstep::{
    engine::Sketch,
    glsl::library,
    gpu::Inputs,
    lesson::Course,
    study::{
        CourseItem,
        lookup::{Hit, Index},
    },
};

use crate::support::{ENGINE, case};

#[derive(Deserialize)]
struct Cases {
    case: Vec<Case>,
}

#[derive(Deserialize)]
struct Case {
    call: String,
    equals: Vec<f32>,
    tolerance: Option<f32>,
}

#[test]
fn every_function_is_inserted_with_what_it_needs_and_gives_its_closed_form() {
    let Cases { case: cases } = toml::from_str(&std::fs::read_to_string(case("library.toml")).unwrap()).unwrap();
    for function in library::all() {
        assert!(cases.iter().any(|case| case.call.contains(&format!("{}(", function.name))), "{}", function.name);
    }
    for Case { call, equals, tolerance } in cases {
        let mut code = format!(
            "#version 300 es\nprecision highp float;\nout vec4 color;\nvoid main() {{\ncolor = vec4({call}{});\n}}",
            ", 0".repeat(4 - equals.len())
        );
        for function in library::all().filter(|function| call.contains(&format!("{}(", function.name))) {
            code = function.insertion(&code, code.len()).map_or(code.clone(), |edit| edit.applied_to(&code));
        }
        let found = ENGINE.trace(&Sketch::plain(&code), [1, 1], &Inputs::default(), [0, 0]).unwrap().color.unwrap();
        let is_close = |(found, wanted): (&f32, &f32)| (found - wanted).abs() <= tolerance.unwrap_or(1e-3);
        assert!(found.iter().zip(&equals).all(is_close), "{call} is {found:?}, not {equals:?}");
    }
}

#[test]
fn an_error_about_a_missing_function_offers_the_library_s() {
    for call in ["random(gl_FragCoord.xy)", "sdCircle(gl_FragCoord.xy, 1.0)"] {
        let code = format!("void main() {{ gl_FragColor = vec4({call}); }}");
        let errors = ENGINE.picture(&Sketch::plain(&code), [1, 1], &Inputs::default()).err().unwrap();
        let fixed = errors[0].fix.as_ref().unwrap().applied_to(&code);
        assert!(fixed.contains(call) && ENGINE.picture(&Sketch::plain(&fixed), [1, 1], &Inputs::default()).is_ok());
    }
}

#[test]
fn the_search_finds_names_and_ideas_and_the_step_that_teaches_them() {
    let items = Vec::from_iter(CourseItem::all_unread(&Course::built_in()).iter().map(CourseItem::read));
    let index = Index::of(&items);
    assert_eq!(index.search("mix")[0], Hit::Builtin("mix"));
    assert!(index.search("circle").contains(&Hit::Library("sdCircle")));
    for (name, lesson) in [("mix", "mix"), ("step", "step"), ("dot", "vectors")] {
        assert_eq!(items[index.teacher(name).unwrap().place.lesson].entry.id, lesson);
    }
    assert_eq!(
        Vec::from_iter(library::all().map(|found| found.name).filter(|name| index.teacher(name).is_none())),
        [""; 0]
    );
}
