//! Captures a watched expression by wrapping it in a call, in the text and without moving its lines.

use super::{PREFIX, Watch, inputs::WATCHED_PASS};
use crate::{
    diagnostic::{Edit, Span},
    glsl::{
        self, Kind, Outline, Scope,
        literal::{Scalar, Shape},
    },
};

/// The most places that are tried for a watched expression.
const MAX_PLACEMENTS: usize = 12;

/// Declarations for watching: an overload for each type, which records its argument and returns it.
pub fn prelude(has_uint: bool) -> String {
    let mut text = format!("uniform float {WATCHED_PASS};\nvec4 {PREFIX}value;\nfloat {PREFIX}width, {PREFIX}seen;\n");
    for shape in Shape::all().filter(|shape| has_uint || shape.scalar != Scalar::Uint) {
        let (width, padding) = (shape.width, ", 0.0".repeat(4 - shape.width));
        text += &format!(
            "{shape} {PREFIX}watch({shape} v) {{ if ({PREFIX}seen++ <= {WATCHED_PASS}) \
             {{ {PREFIX}value = vec4(v{padding}); {PREFIX}width = {width}.0; }} return v; }}\n"
        );
    }
    text
}

impl Watch {
    /// The watch for a selection, if that is an expression.
    pub fn of_selection(text: &str, selection: &Span) -> Option<Self> {
        let outline = Outline::new(text);
        let end = outline.tokens.partition_point(|token| token.start < selection.end);
        let mut run = outline.index_at(selection.start)..end;
        run.end -= usize::from(outline.word_before(end) == ";");
        // A member alone means nothing: `x` in `g.x` stands for `g.x`.
        while run.start >= 2 && outline.word_before(run.start) == "." {
            run.start -= 2;
        }
        // A function's name stands for its call, and an array's for its element.
        let is_array = || outline.declaration_of(run.start).is_some_and(|found| found.is_array);
        if run.len() == 1 && (outline.word(run.end) == "(" || (outline.word(run.end) == "[" && is_array())) {
            run.end = glsl::closing(&outline.tokens, run.end)? + 1;
        }
        let tokens = outline.tokens.get(run.clone()).filter(|tokens| !tokens.is_empty())?;
        let is_statement = |token: &glsl::Token| {
            glsl::is_keyword(token.text) || token.is_assignment() || matches!(token.text, ";" | "{" | "}")
        };
        let depths = tokens.iter().scan(0, |depth, token| Some(*depth + token.nesting()).inspect(|new| *depth = *new));
        let is_value = depths.into_iter().all(|depth| depth >= 0)
            && !tokens.iter().any(is_statement)
            && tokens.iter().map(glsl::Token::nesting).sum::<isize>() == 0
            && !tokens.windows(2).any(|pair| pair[0].kind == Kind::Name && pair[1].kind == Kind::Name)
            && tokens.iter().any(|token| token.kind == Kind::Name)
            && tokens.last().is_some_and(|last| {
                !glsl::is_type(last.text) && (last.kind != Kind::Punctuation || last.nesting() < 0)
            });
        let watch = Self { expression: text[outline.bytes(&run)].to_owned(), occurrence: None };
        let occurrence = watch.occurrences(&outline).position(|found| found == run);
        is_value.then_some(Self { occurrence, ..watch })
    }

    /// Where the expression stands in a text, if it is tied to a place.
    pub fn span_in(&self, text: &str) -> Option<Span> {
        let outline = Outline::new(text);
        self.occurrences(&outline).nth(self.occurrence?).map(|run| outline.bytes(&run))
    }

    fn words(&self) -> Vec<&str> {
        glsl::code_tokens(&self.expression).iter().map(|token| token.text).collect()
    }

    fn occurrences<'a>(&'a self, outline: &'a Outline) -> impl Iterator<Item = Span> + 'a {
        let words = self.words();
        let length = words.len().max(1);
        let matches =
            move |start: &usize| words.iter().enumerate().all(|(index, word)| outline.word(start + index) == *word);
        (0..outline.tokens.len()).filter(matches).map(move |start| start..start + length)
    }

    /// Ways to capture the expression, best first. The first that compiles is used.
    pub(super) fn placements(&self, outline: &Outline) -> Vec<Vec<Edit>> {
        let words = self.words();
        let call = format!("{PREFIX}watch(({}))", words.join(" "));
        let mut found = Vec::new();
        if let Some(run) = self.occurrence.and_then(|nth| self.occurrences(outline).nth(nth)) {
            found.extend(initial_value(outline, &run).into_iter().chain(in_place(outline, &run, &call)));
            // An `out` argument cannot be wrapped, and has its value once the statement is done.
            let end = outline.tokens.get(outline.statement(run.start).end).filter(|end| end.text == ";");
            let is_in_function = outline.function_at(run.start).is_some();
            found.extend(end.filter(|_| is_in_function).map(|end| vec![Edit::insert(end.start, format!("; {call}"))]));
        }
        // Otherwise capture it at the end of the main function, or of a block in which its names are in scope.
        let is_main = |function: &&glsl::Function| matches!(function.name.text, "main" | "mainImage");
        let mut ends: Vec<_> = outline.functions.iter().filter(is_main).map(|function| function.body.end - 1).collect();
        for declaration in
            outline.declarations.iter().rev().filter(|found| words.contains(&found.name.text)).take(MAX_PLACEMENTS)
        {
            let index = outline.index_at(declaration.name.start);
            let next_block = outline.tokens[index..].iter().position(|token| token.text == "{");
            if declaration.scope == Scope::Parameter || outline.word(outline.statement(index).start) == "for" {
                ends.extend(next_block.and_then(|offset| glsl::closing(&outline.tokens, index + offset)));
            } else if declaration.scope == Scope::Local {
                let mut depth = 0;
                ends.extend((index..outline.tokens.len()).find(|&at| {
                    depth += outline.tokens[at].nesting();
                    depth < 0
                }));
            }
        }
        for end in ends {
            let last = outline.statement(end.saturating_sub(1)).start;
            let leaves = outline.word_before(end) == ";"
                && matches!(outline.word(last), "return" | "break" | "continue" | "discard");
            found.push(vec![Edit::insert(outline.tokens[if leaves { last } else { end }].start, format!("{call};"))]);
        }
        found
    }
}

fn wrapped(outline: &Outline, run: &Span) -> Vec<Edit> {
    let bytes = outline.bytes(run);
    vec![Edit::insert(bytes.start, format!("{PREFIX}watch((")), Edit::insert(bytes.end, "))")]
}

/// Captures what a local variable starts from, if this is its declaration and not in the head of a loop.
fn initial_value(outline: &Outline, run: &Span) -> Option<Vec<Edit>> {
    let found = outline.declaration_of(run.start).filter(|found| found.name.span() == outline.bytes(run))?;
    let is_plain = found.scope == Scope::Local && outline.word_before(found.qualifiers.start) != "(";
    (is_plain && !found.initializer.is_empty()).then(|| wrapped(outline, &found.initializer))
}

/// Captures the expression where it stands or, when it is being set there, just afterwards.
fn in_place(outline: &Outline, run: &Span, call: &str) -> Option<Vec<Edit>> {
    let insert = |index: usize, text: String| Some(Edit::insert(outline.tokens.get(index)?.start, text));
    let next = |from: usize, sign: &str| (from..outline.tokens.len()).find(|&index| outline.word(index) == sign);
    if let Some(declaration) = outline.declaration_of(run.start).filter(|found| found.name.span() == outline.bytes(run))
    {
        let end = next(run.end, ";")?;
        return Some(match declaration.scope {
            // Capture a loop's counter each time that the condition passes.
            Scope::Local if outline.word_before(declaration.qualifiers.start) == "(" => match next(end + 1, ";")? {
                empty if empty == end + 1 => vec![insert(empty, format!("({call}, true)"))?],
                test => vec![insert(end + 1, "(".into())?, insert(test, format!(") && ({call}, true)"))?],
            },
            Scope::Local => vec![insert(end, format!("; {call}"))?],
            Scope::Parameter => vec![insert(next(run.end, "{")? + 1, format!("{call};"))?],
            Scope::Global | Scope::Field => return None,
        });
    }
    let mut after = run.end;
    while matches!(outline.word(after), "." | "[") {
        after = if outline.word(after) == "." { after + 2 } else { glsl::closing(&outline.tokens, after)? + 1 };
    }
    let is_counted =
        [outline.word_before(run.start), outline.word(after)].iter().any(|sign| matches!(*sign, "++" | "--"));
    if is_counted || outline.tokens.get(after).is_some_and(glsl::Token::is_assignment) {
        return Some(vec![insert(outline.expression_end(after), format!(", {call}"))?]);
    }
    if is_whole(outline, run) {
        return Some(wrapped(outline, run));
    }
    // Wrapping `b + c` in `a * b + c` would change the result, so a copy is evaluated beside it with the comma
    // operator.
    let start = run.clone().find(|&index| matches!(outline.tokens[index].kind, Kind::Name | Kind::Number))?;
    let last = if outline.word(start + 1) == "(" { glsl::closing(&outline.tokens, start + 1)? } else { start };
    Some(vec![insert(start, format!("({call}, "))?, Edit::insert(outline.tokens[last].end(), ")")])
}

/// Whether brackets around the tokens would keep the meaning: their weakest operator binds tighter than those on both
/// sides.
fn is_whole(outline: &Outline, run: &Span) -> bool {
    const WEAKEST_FIRST: [&str; 12] =
        ["? :", "||", "^^", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / % ! ~"];
    let strength = |sign: &str| WEAKEST_FIRST.iter().position(|signs| signs.split(' ').any(|own| own == sign));
    let mut depth = 0;
    let outermost = outline.tokens[run.clone()].iter().filter(|token| {
        depth += token.nesting();
        depth == 0
    });
    let Some(weakest) = outermost.filter_map(|token| strength(token.text)).min() else { return true };
    let (before, after) = (outline.word_before(run.start), outline.word(run.end));
    // A leading `+` or `-` after an operand is a binary operator, and not a sign of the selected value.
    let joins = strength(outline.word(run.start)).is_some()
        && strength(before).is_none()
        && !matches!(before, "(" | "[" | "," | "return")
        && !before.ends_with('=');
    !joins && !matches!(after, "." | "[") && strength(before) < Some(weakest) && strength(after) <= Some(weakest)
}
