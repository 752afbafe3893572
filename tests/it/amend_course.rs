//! Amends the course's lessons at random: every later step keeps its own change, or the conflict is reported.

use std::collections::BTreeMap;

use proptest::{prelude::*, sample::Index};
use shaderstep::{
    authoring::{Amendment, Refusal, amend},
    diagnostic::{Edit, Source},
    editing::help::Sources,
    glsl::{self, Kind, Scope, scopes::Scopes},
    lesson::{Lesson, Step},
};

use crate::support::{COURSE, seeded};

const NEW_NAME: &str = "renamed";
const NEW_NUMBER: &str = "0.4242";

fn reloaded(lesson: &Lesson, text: &str) -> Lesson {
    Lesson::load_with(&lesson.id, Source::new("amended.toml", text), &lesson.assets).whole().unwrap()
}

fn step<'a>(lesson: &'a Lesson, id: &str) -> &'a Step {
    &lesson.steps[lesson.step_index(id).unwrap()]
}

fn whole(parts: Vec<shaderstep::project::Part>) -> String {
    parts.iter().map(|part| format!("{}\n", part.code)).collect()
}

/// How many more of each token one text has than another.
type Gains = BTreeMap<String, isize>;

/// `old_name` is the one that was renamed.
fn gains(old: &str, new: &str, old_name: &str) -> Gains {
    let mut gains = Gains::new();
    for (token, gain) in glsl::tokens(old).map(|token| (token, -1)).chain(glsl::tokens(new).map(|token| (token, 1))) {
        *gains.entry(token.text.replace(NEW_NAME, old_name)).or_default() += gain;
    }
    gains.retain(|_, gain| *gain != 0);
    gains
}

/// What the step and each of its slips do to its parent.
fn own_changes(lesson: &Lesson, step: &Step, old_name: &str) -> Vec<Gains> {
    let Some(parent) = lesson.parent_of(step) else { return Vec::new() };
    let change = |old: &str, new: &str| gains(old, new, old_name);
    let start = step.starting_parts(parent);
    let slips = step
        .slips
        .iter()
        .map(|slip| change(&start.iter().find(|part| part.name == slip.pass).unwrap().code, &slip.code));
    [change(&whole(parent.parts()), &whole(step.parts()))].into_iter().chain(slips).collect()
}

/// The code with one of its local variables renamed as the editor does it, and the old name.
fn renamed(code: &str, pick: &Index) -> Option<(String, String)> {
    let sources = Sources { own: Scopes::new(code), others: Vec::new() };
    let locals = Vec::from_iter(sources.own.outline.declarations.iter().filter(|found| found.scope == Scope::Local));
    let name = locals.get(pick.index(locals.len().max(1)))?.name;
    Some((sources.rename([name.start; 2], NEW_NAME).ok()?.0, name.text.into()))
}

fn edited(code: &str, kind: usize, pick: &Index) -> Option<(String, String)> {
    let among = |is_it: fn(&glsl::Token) -> bool| {
        let tokens = Vec::from_iter(glsl::code_tokens(code).into_iter().filter(is_it));
        tokens.get(pick.index(tokens.len().max(1))).copied()
    };
    let edit = match kind {
        0 => return renamed(code, pick),
        1 => Edit::new(among(|token| token.kind == Kind::Number)?.span(), NEW_NUMBER),
        2 => Edit::insert(among(|token| token.text == ";")?.end(), format!("\n    float extra = {NEW_NUMBER};")),
        _ => Edit::insert(among(|token| token.kind == Kind::Number)?.end(), format!(" * {NEW_NUMBER}")),
    };
    Some((edit.applied_to(code), NEW_NAME.into()))
}

/// The amended lesson. A conflict must name a step of the lesson, and show both sides.
fn outcome(lesson: &Lesson, amendment: &Amendment) -> Option<Lesson> {
    match amend(lesson, std::slice::from_ref(amendment), &[]) {
        Ok(text) => {
            let comments = lesson.source.text().lines().filter(|line| line.starts_with("# "));
            assert!(comments.into_iter().all(|comment| text.contains(comment)));
            Some(reloaded(lesson, &text))
        }
        Err(Refusal::Conflict(conflict)) => {
            assert!(conflict.slip.is_none_or(|slip| slip < step(lesson, &conflict.step).slips.len()));
            assert!(conflict.ours != conflict.theirs && conflict.merged.contains("\n=======\n"), "{conflict:#?}");
            assert!(
                conflict
                    .theirs
                    .lines()
                    .chain(conflict.ours.lines())
                    .all(|line| line == "..." || conflict.merged.contains(line))
            );
            None
        }
        // Only a move or a removal can leave a lesson that starts with a question.
        Err(Refusal::Invalid(words)) => {
            assert!(words.contains("the first step"), "{}: {words}: {amendment:?}", lesson.id);
            None
        }
    }
}

/// Whether the step has its own `code`, which a rebase may leave unchanged.
fn is_whole(lesson: &Lesson, step: &Step) -> bool {
    lesson.source.text().contains(&*step.code)
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn later_steps_keep_their_changes_through_an_edit(
        (lesson, at, pick) in any::<(Index, Index, Index)>(), kind in 0..4_usize, inserts: bool,
    ) {
        let lesson = lesson.get(&COURSE);
        let own = at.get(&lesson.steps);
        let part = own.parts().into_iter().find(|part| part.name == own.focus).unwrap();
        let Some((code, old_name)) = edited(&part.code, kind, &pick) else { return Ok(()) };
        let (id, pass) = (if inserts { "inserted" } else { &own.id }.to_owned(), Some(part.name.clone()));
        let amendment = match inserts {
            true => Amendment::Insert { after: own.id.clone(), id: id.clone(), title: "".into(), text: "".into(), pass, code: code.clone() },
            false => Amendment::Code { step: id.clone(), pass, code: code.clone() },
        };
        let Some(new) = outcome(lesson, &amendment) else {
            prop_assert!(kind != 0, "a new name is no conflict: {}/{} {old_name}", lesson.id, own.id);
            return Ok(());
        };
        prop_assert!(step(&new, &id).parts().iter().any(|part| *part.code == code));
        for old in lesson.steps.iter().filter(|old| old.id != id && !is_whole(lesson, old)) {
            let (before, after) = (own_changes(lesson, old, &old_name), own_changes(&new, step(&new, &old.id), &old_name));
            prop_assert_eq!(before, after, "{}/{} after {:?}", &lesson.id, &old.id, &amendment);
        }
    }

    #[test]
    fn later_steps_keep_their_changes_through_a_move_or_a_removal((lesson, at) in any::<(Index, Index)>(), moves: bool) {
        let lesson = lesson.get(&COURSE);
        let id = at.get(&lesson.steps[1..]).id.clone();
        let amendment = if moves { Amendment::Move { step: id.clone(), later: false } } else { Amendment::Remove { step: id.clone() } };
        let Some(new) = outcome(lesson, &amendment) else { return Ok(()) };
        prop_assert_eq!(new.steps.len() + usize::from(!moves), lesson.steps.len());
        for now in &new.steps {
            let old = step(lesson, &now.id);
            // If the new parent makes the same change to a token, it drops out of the step's diff.
            let parents = lesson.parent_of(old).zip(new.parent_of(now));
            let inherited = parents.map(|(old, now)| gains(&whole(old.parts()), &whole(now.parts()), NEW_NAME)).unwrap_or_default();
            let is_kept = |(before, after): (&Gains, &Gains)| {
                before.keys().chain(after.keys()).all(|token| before.get(token) == after.get(token) || inherited.contains_key(token))
            };
            let changes = [own_changes(lesson, old, NEW_NAME), own_changes(&new, now, NEW_NAME)];
            prop_assert!(
                now.parts() == old.parts() || changes[0].iter().zip(&changes[1]).all(is_kept),
                "{}/{} after {:?}: {:?}", lesson.id, now.id, amendment, changes,
            );
        }
    }
}

#[test]
fn a_step_that_renames_a_variable_goes_second_in_every_lesson() {
    for lesson in COURSE.iter() {
        let first = &lesson.steps[0];
        let sources = Sources { own: Scopes::new(&first.code), others: Vec::new() };
        let is_local = |found: &&glsl::Declaration| found.scope == Scope::Local && found.function == Some("main");
        let Some(name) = sources.own.outline.declarations.iter().find(is_local).map(|found| found.name) else {
            continue;
        };
        let (code, _) = sources.rename([name.start; 2], NEW_NAME).unwrap();
        let new = outcome(lesson, &crate::amend::insert(&first.id, &code)).unwrap_or_else(|| panic!("{}", lesson.id));
        for old in &lesson.steps {
            assert_eq!(step(&new, &old.id).code.replace(NEW_NAME, name.text), *old.code, "{}/{}", lesson.id, old.id);
        }
    }
}
