//! Fixes for syntax from other languages and from maths, and for what a web page leaves in pasted code. Each is
//! recognised by its tokens, whatever error glslang reports.

use super::{
    ErrorContext, colors, proposal,
    values::{operand_after, operand_before, types_of},
};
use crate::{
    diagnostic::{Diagnostic, Edit, Span, line_of, line_span},
    glsl::{self, Kind},
};

/// How many tokens on each side of the error are searched.
const SEARCH_RADIUS: usize = 24;

pub fn fixes(context: &ErrorContext) -> Vec<Diagnostic> {
    let statement = context.outline.statement(context.index);
    let near = statement.start.max(context.index.saturating_sub(SEARCH_RADIUS))
        ..(statement.end + 1).min(context.index + SEARCH_RADIUS).min(context.outline.tokens.len());
    let mut fixes: Vec<_> = whole_line(context).into_iter().collect();
    fixes.extend(colors::hexadecimal(context.outline.text, context.span().start));
    fixes.extend(near.clone().filter_map(|index| colors::call(context, index)).flatten());
    fixes.extend(near.filter_map(|index| at(context, index)));
    fixes
}

fn whole_line(context: &ErrorContext) -> Option<Diagnostic> {
    let text = context.outline.text;
    let line = line_span(text, line_of(text, context.span().start));
    if text[line.clone()].starts_with("```") {
        Some(proposal("this line is Markdown, not GLSL: remove it", line.clone(), Edit::new(line, "")))
    } else if context.says("invalid directive") && text[line.clone()].starts_with("# ") {
        let sign = line.start..line.start + 1;
        Some(proposal("a comment starts with `//` in GLSL", sign.clone(), Edit::new(sign, "//")))
    } else {
        None
    }
}

fn at(context: &ErrorContext, index: usize) -> Option<Diagnostic> {
    let outline = context.outline;
    let token = outline.tokens[index];
    let replace = |why: &str, run: Span, new: String| {
        let span = (run.end <= outline.tokens.len()).then(|| outline.bytes(&run))?;
        Some(proposal(format!("{why}: write `{new}`"), token.span(), Edit::new(span, new)))
    };
    let is_name = |index: usize| outline.tokens.get(index).is_some_and(|token| token.kind == Kind::Name);

    let touches =
        |index: usize| outline.tokens.get(index + 1).is_some_and(|next| next.start == outline.tokens[index].end());
    match [0, 1, 2].map(|ahead| outline.word(index + ahead)) {
        ["&", entity @ ("lt" | "gt" | "amp"), ";"] => {
            let sign = match entity {
                "lt" => "<",
                "gt" => ">",
                _ => "&",
            };
            replace("this is a web page's way to spell a sign", index..index + 3, sign.into())
        }
        [word @ ("and" | "or" | "not"), next, _]
            if outline.declaration_of(index).is_none() && (word, next) != ("not", "(") =>
        {
            let sign = match word {
                "and" => "&&",
                "or" => "||",
                _ => "!",
            };
            replace(&format!("GLSL has no `{word}`"), index..index + 1, sign.into())
        }
        [stem, size @ ("2" | "3" | "4"), _] if glsl::is_type(&format!("{stem}{size}")) => {
            replace("a type is one word", index..index + 2, format!("{stem}{size}"))
        }
        ["1", rest, _] if outline.declarations.iter().any(|found| found.name.text.strip_prefix('l') == Some(rest)) => {
            replace("this name starts with the letter l, not with a one", index..index + 2, format!("l{rest}"))
        }
        [whole, ",", part] if is_digits(whole) && is_digits(part) && touches(index) && touches(index + 1) => {
            (!matches!(outline.word_before(index), "(" | ",")).then_some(())?;
            replace("GLSL writes a point in a number, not a comma", index..index + 3, format!("{whole}.{part}"))
        }
        // glslang reads the `f` of `2foo` as a number's suffix, so it may report something other than a syntax error.
        _ if token.kind == Kind::Number && is_name(index + 1) && !context.code(&(index..index + 2)).contains('\n') => {
            Some(missing_times(context, index))
        }
        ["elif" | "elseif", "(", _] => replace("this takes two words in GLSL", index..index + 1, "else if".into()),
        ["==" | "!=", "=", _] => replace("GLSL compares with two signs", index..index + 2, token.text.into()),
        ["=", sign @ ("<" | ">"), _] => replace("the `=` comes second", index..index + 2, format!("{sign}=")),
        ["&" | "|", ..] if index == context.index => {
            replace("joining two conditions takes two signs", index..index + 1, token.text.repeat(2))
        }
        ["Math" | "math", ".", name] => replace("GLSL has no `Math.`", index..index + 3, name.into()),
        ["^", ..] | ["*", "*", _] if context.index.abs_diff(index) <= 1 => {
            let length = if token.text == "^" { 1 } else { 2 };
            let (base, power) = (operand_before(context, index)?, operand_after(context, index + length)?);
            let point = if context.code(&power).bytes().all(|byte| byte.is_ascii_digit()) { ".0" } else { "" };
            let new = format!("pow({}, {}{point})", context.code(&base), context.code(&power));
            replace(&format!("`{}` is not a power in GLSL", token.text.repeat(length)), base.start..power.end, new)
        }
        ["(", ty, ")"] if glsl::is_type(ty) && ty != "void" => {
            let value = operand_after(context, index + 3)?;
            replace("this is how C changes a type", index..value.end, format!("{ty}({})", context.code(&value)))
        }
        ["let" | "var" | "auto" | "const", _, "="] if is_name(index + 1) => {
            let ty = declared_type(context, index)?;
            let new = if token.text == "const" { format!("const {ty}") } else { ty };
            replace("a variable in GLSL starts with its type", index..index + 1, new)
        }
        ["if" | "while", next, _] if next != "(" => {
            let condition = index + 1..outline.statement(index).end;
            let new = format!("{} ({})", token.text, context.code(&condition));
            replace("a condition stands in round brackets", index..condition.end, new)
        }
        ["for", "(", _] => {
            let [first, second, _] = &outline.arguments(index + 1)[..] else { return None };
            let commas = outline.bytes(&(first.end..second.end + 1));
            let fix = Edit::new(commas.clone(), format!(";{};", &outline.text[commas.start + 1..commas.end - 1]));
            Some(proposal(
                "the three parts of a `for` are parted by `;`, not by `,`",
                outline.tokens[first.end].span(),
                fix,
            ))
        }
        ["[" | "{", ..] if outline.word_before(index) == "=" => {
            let (close, count) = (glsl::closing(&outline.tokens, index)?, outline.arguments(index).len());
            let declared = outline.declarations.iter().find(|found| found.initializer.start == index);
            let ty = declared.map_or(format!("vec{count}"), |found| {
                format!("{}{}", found.ty.text, if found.is_array { "[]" } else { "" })
            });
            let new = format!("{ty}({})", context.code(&(index + 1..close)));
            replace("a list of values takes its type and round brackets", index..close + 1, new)
        }
        ["<" | "<=" | ">" | ">=", ..] if index == context.index => {
            let middle = operand_before(context, index)?;
            matches!(outline.word_before(middle.start), "<" | "<=" | ">" | ">=").then_some(())?;
            let again = format!("&& {} ", context.code(&middle));
            let message = format!("comparisons cannot be chained: write `{again}{}` here", token.text);
            Some(proposal(message, token.span(), Edit::insert(token.start, again)))
        }
        _ => None,
    }
}

/// The fix for a product that is written as in maths, such as `2x` or `a(b + c)`. The first factor ends at `index`.
pub fn missing_times(context: &ErrorContext, index: usize) -> Diagnostic {
    let (outline, factor) = (context.outline, context.outline.tokens[index]);
    let next = outline.word(index + 1);
    if next == "(" {
        let message = format!("GLSL needs a `*` to multiply `{}` by what follows", factor.text);
        return proposal(message, factor.span(), Edit::insert(factor.end(), " * "));
    }
    let needs_point = is_digits(factor.text) && outline.declaration_of(index + 1).is_none_or(|it| it.ty.text != "int");
    let product = format!("{}{} * {next}", factor.text, if needs_point { ".0" } else { "" });
    let message = format!("GLSL needs a `*` to multiply: write `{product}`");
    proposal(message, factor.span(), Edit::new(outline.bytes(&(index..index + 2)), product))
}

fn is_digits(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

/// The type of the value in `let name = value`. The first three tokens are blanked, so that the compiler can be asked.
fn declared_type(context: &ErrorContext, index: usize) -> Option<String> {
    let head = context.outline.bytes(&(index..index + 3));
    let text = Edit::new(head.clone(), " ".repeat(head.len())).applied_to(context.outline.text);
    let outline = glsl::Outline::new(&text);
    let value = index..outline.expression_end(index);
    types_of(&ErrorContext { outline: &outline, ..*context }, &[value])?.pop()
}
