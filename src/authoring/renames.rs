//! Detects the renames between two versions of a shader, and applies them to another shader, respecting scopes.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::{
    diagnostic::Edit,
    editing::rename::means_the_same,
    glsl::{
        self, Kind, Scope, Token,
        scopes::{Scopes, Symbol, SymbolKind},
    },
    lesson::difference,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NameKind {
    Variable,
    Field,
    Function,
    /// A struct or a macro.
    Other,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Rename {
    pub old: String,
    pub new: String,
    pub name_kind: NameKind,
    /// The function that declares it.
    pub owner: Option<String>,
    /// Which of that function's variables of this name it is, if there are several.
    nth: Option<usize>,
    /// The function around each declaration that had the old name; `None` for a global one.
    owners: Vec<Option<String>>,
}

fn name_kind_of(symbol: &Symbol) -> NameKind {
    match symbol.kind {
        SymbolKind::Variable(Scope::Field) => NameKind::Field,
        SymbolKind::Variable(_) => NameKind::Variable,
        SymbolKind::Function => NameKind::Function,
        SymbolKind::Struct | SymbolKind::Macro => NameKind::Other,
    }
}

pub fn owner_of<'a>(scopes: &Scopes<'a>, symbol: &Symbol) -> Option<&'a str> {
    let declarations = &scopes.outline.declarations;
    let found = declarations.binary_search_by_key(&symbol.name.start, |found| found.name.start);
    declarations[found.ok()?].function
}

/// Whether the token follows a `.`, other than a diff's `...`.
fn is_member(text: &str, token: &Token) -> bool {
    let before = text[..token.start].trim_end_matches(' ');
    before.ends_with('.') && !before.ends_with("..")
}

/// A shader's tokens, with the scopes that resolve their names.
struct NameIndex<'a> {
    scopes: Scopes<'a>,
    tokens: Vec<Token<'a>>,
}

impl<'a> NameIndex<'a> {
    fn new(text: &'a str) -> Self {
        Self { scopes: Scopes::new(text), tokens: glsl::tokens(text).filter(|own| own.kind != Kind::Comment).collect() }
    }

    /// The index of the token that declares the name at `index`. All overloads of a function give the first one.
    fn declaration(&self, index: usize) -> Option<usize> {
        let symbol = self.scopes.symbol_of(&self.tokens[index])?;
        let is_variable = matches!(symbol.kind, SymbolKind::Variable(_));
        let first = self.scopes.named(symbol.name.text).find(|other| !is_variable && other.kind == symbol.kind);
        self.tokens.binary_search_by_key(&first.unwrap_or(symbol).name.start, |token| token.start).ok()
    }

    /// How many tokens there are from this one to the end of its line.
    fn rest_of_line(&self, index: usize) -> usize {
        let (text, start) = (self.scopes.outline.text, self.tokens[index].start);
        let end = text[start..].find('\n').map_or(text.len(), |length| start + length);
        self.tokens[index..].partition_point(|token| token.start < end)
    }
}

/// The renames from `old` to `new`. A name counts as renamed if one new name replaces it in most of its uses, whatever
/// else is edited.
pub fn find(old: &str, new: &str) -> Vec<Rename> {
    if old == new {
        return Vec::new();
    }
    let (old, new, mut count_deltas) = (NameIndex::new(old), NameIndex::new(new), HashMap::<&str, isize>::new());
    old.scopes.symbols.iter().for_each(|symbol| *count_deltas.entry(symbol.name.text).or_default() -= 1);
    new.scopes.symbols.iter().for_each(|symbol| *count_deltas.entry(symbol.name.text).or_default() += 1);
    if !count_deltas.values().any(|delta| *delta < 0) || !count_deltas.values().any(|delta| *delta > 0) {
        return Vec::new();
    }
    let delta = |token: &Token| count_deltas.get(token.text).copied().unwrap_or(0);
    // Blank out the names that appear or disappear, so that the diff matches a renamed line with its old form.
    let [old_words, new_words] = [&old, &new]
        .map(|side| Vec::from_iter(side.tokens.iter().map(|token| if delta(token) == 0 { token.text } else { "" })));
    let (mut votes, mut uses) = (BTreeMap::<[usize; 2], usize>::new(), HashMap::<usize, usize>::new());
    let same = difference(&old_words, &new_words).into_iter().filter(|run| run.is_equal);
    for (from, to) in same.flat_map(|run| run.old.zip(run.new)).filter(|&(from, _)| delta(&old.tokens[from]) < 0) {
        if let Some((from, to)) = old.declaration(from).zip(new.declaration(to)) {
            *votes.entry([from, to]).or_default() += 1;
            *uses.entry(from).or_default() += 1;
        }
    }
    let is_rename = |&([from, to], votes): &([usize; 2], usize)| {
        let is_same_line = old_words[from..][..old.rest_of_line(from)] == new_words[to..][..new.rest_of_line(to)];
        delta(&new.tokens[to]) > 0 && 2 * votes > uses[&from] && (votes > 1 || is_same_line)
    };
    let rename = |([from, to], _): ([usize; 2], usize)| {
        let (before, after) = (old.scopes.symbol_of(&old.tokens[from])?, new.scopes.symbol_of(&new.tokens[to])?);
        let (name_kind, owner) = (name_kind_of(before), owner_of(&old.scopes, before));
        let same_name = || old.scopes.named(before.name.text).filter(|other| name_kind_of(other) == name_kind);
        let siblings = Vec::from_iter(same_name().filter(|other| owner_of(&old.scopes, other) == owner));
        let is_same_type = before.ty == after.ty || count_deltas.get(before.ty).is_some_and(|delta| *delta < 0);
        let is_local = matches!(name_kind, NameKind::Variable | NameKind::Field);
        let is_whole = is_local || new.scopes.named(before.name.text).all(|other| other.kind != before.kind);
        (name_kind == name_kind_of(after) && is_same_type && is_whole).then(|| Rename {
            old: before.name.text.into(),
            new: after.name.text.into(),
            name_kind,
            owner: owner.map(str::to_owned),
            nth: siblings.iter().position(|other| other.name == before.name).filter(|_| is_local && siblings.len() > 1),
            owners: same_name().map(|other| owner_of(&old.scopes, other).map(str::to_owned)).collect(),
        })
    };
    votes.into_iter().filter(is_rename).filter_map(rename).collect()
}

impl Rename {
    /// The offsets of the declarations that this rename applies to. The step may have moved the variable to another
    /// function.
    fn targets(&self, scopes: &Scopes) -> Vec<usize> {
        let at = |is_owner: &dyn Fn(Option<&str>) -> bool| {
            let same_name = scopes.named(&self.old).filter(|symbol| name_kind_of(symbol) == self.name_kind);
            Vec::from_iter(same_name.filter(|symbol| is_owner(owner_of(scopes, symbol))).map(|own| own.name.start))
        };
        let mut found = at(&|owner| owner == self.owner.as_deref());
        if found.is_empty() {
            found = at(&|owner| self.owners.iter().all(|old| old.as_deref() != owner));
        }
        self.nth.map_or(found.clone(), |nth| Vec::from_iter(found.get(nth).copied()))
    }
}

pub struct Renamed {
    pub text: String,
    /// A new name that already means something else in the text.
    pub taken: Option<String>,
}

/// Applies renames to a shader: `own` for names that it declares, and `shared` for names that Common declares.
pub fn apply(text: &str, own: &[Rename], shared: &[Rename]) -> Renamed {
    if own.is_empty() && shared.is_empty() {
        return Renamed { text: text.into(), taken: None };
    }
    let (NameIndex { scopes, tokens }, mut edits) = (NameIndex::new(text), Vec::new());
    let targets = Vec::from_iter(own.iter().map(|rename| rename.targets(&scopes)));
    for token in tokens.iter().filter(|token| own.iter().chain(shared).any(|rename| rename.old == token.text)) {
        let (symbol, is_member) = (scopes.symbol_of(token), is_member(text, token));
        let fits = |rename: &Rename| {
            rename.old == token.text
                && is_member == (rename.name_kind == NameKind::Field)
                && !(is_member && glsl::is_swizzle(token.text))
        };
        let of_own = own.iter().zip(&targets).find(|(rename, targets)| match symbol {
            Some(symbol) if !(is_member && token.in_directive) => targets.contains(&symbol.name.start),
            // Names in a macro's body are resolved where the macro is used, so they are matched by spelling.
            _ => fits(rename) && !targets.is_empty() && (token.in_directive || is_member),
        });
        let of_common = || shared.iter().find(|rename| symbol.is_none() && rename.owner.is_none() && fits(rename));
        edits.extend(of_own.map(|found| found.0).or_else(of_common).map(|rename| Edit::new(token.span(), &rename.new)));
    }
    let mut names = Vec::from_iter(edits.iter().map(|edit| edit.text.clone()));
    names.sort();
    names.dedup();
    let text = Edit::apply_all(text, edits);
    let after = Scopes::new(&text);
    let taken = names.into_iter().find(|name| !means_the_same(&scopes, &after, name));
    Renamed { text, taken }
}

/// Renames by spelling alone, for fragments that have no scopes: an expression, a diff, or code quoted in prose.
pub fn by_name(text: &str, renames: &[Rename]) -> Vec<Edit> {
    let edit = |token: Token| {
        let fits = |rename: &&Rename| {
            rename.old == token.text
                && match rename.name_kind {
                    NameKind::Field => is_member(text, &token) && !glsl::is_swizzle(token.text),
                    NameKind::Variable => !is_member(text, &token) && !text[token.end()..].starts_with('('),
                    NameKind::Function | NameKind::Other => !is_member(text, &token),
                }
        };
        renames.iter().find(fits).map(|rename| Edit::new(token.span(), &rename.new))
    };
    glsl::tokens(text).filter_map(edit).collect()
}

/// Renames inside a comment if `model` has that comment with the new names, as it does after Find and replace.
pub fn in_comments(text: &str, renames: &[Rename], model: &str) -> String {
    let is_comment = |token: &Token| token.kind == Kind::Comment && !renames.is_empty();
    let wanted: HashSet<_> = glsl::tokens(model).filter(is_comment).map(|token| token.text).collect();
    let is_gap = |letter: char| !letter.is_ascii_alphanumeric() && letter != '_';
    let word = |piece: &str| {
        let (word, gap) = piece.split_at(piece.trim_end_matches(is_gap).len());
        format!("{}{gap}", renames.iter().find(|rename| rename.old == word).map_or(word, |rename| &rename.new))
    };
    let edit = |comment: Token| {
        let new: String = comment.text.split_inclusive(is_gap).map(word).collect();
        wanted.contains(&*new).then(|| Edit::new(comment.span(), new))
    };
    Edit::apply_all(text, glsl::tokens(text).filter(is_comment).filter_map(edit).collect())
}
