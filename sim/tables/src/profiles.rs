//! The value of `--knowledge`, and the TOML files of profiles.
//!
//! In the food games a player only guesses each food's nutrients, and its knowledge says how well. A profile describes
//! how some group of people guess, with a few figures for each nutrient. `people` is the built-in profile.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use itertools::Itertools;
use salad_base::text::sha256;
use salad_base::toml::{from_value, to_table};
use salad_base::{Error, Result, Subject, check_format, files, require};
use salad_engine::food::{Deck, Guessing, Knowledge, Nutrient, Profile};
use toml::{Table, Value};

/// The version of a profile's file.
const FORMAT: u32 = 1;

const MAX_BYTES: u64 = 4 << 20;

/// What a reader must be told wherever results rest on `people`.
pub const ABOUT_PEOPLE: &str = "people is fitted to published guesses of calories and of carbohydrate. \
    There are no data for protein or fiber, which are assumed to lie halfway between.";

const HEADING: &str = "\
# A knowledge profile, for --knowledge. Figures are on the scale ln(value + floor), where 0.7 is a factor of two.
#   centre   the value that guesses are pulled towards, in kcal or g; without one, the deck's own middle
#   slope    how much of a difference between foods shows in the guesses
#   bias     how much too high they are at the centre
#   spread   the size of one person's own errors
#   shared   the size of the errors that all share about a food; a table of foods lists those that are known
#   *_sd     how much a figure varies between people
#   assumed  true where there are no data behind the figures
";

/// Where a player's knowledge comes from.
#[derive(Clone, Debug, PartialEq)]
pub enum KnowledgeSource {
    /// A named level such as `casual`, a sigma (the size of the errors, as a number), or `people`.
    BuiltIn(Knowledge),
    /// The file of a profile.
    File(PathBuf),
}

impl KnowledgeSource {
    /// The name that results show. A file is named without its folder.
    pub fn name(&self) -> String {
        match self {
            Self::BuiltIn(knowledge) => knowledge.to_string(),
            Self::File(path) => name_of(path),
        }
    }

    /// The value to store in a run's options. A file becomes the path of its copy inside the run's folder.
    pub fn saved(&self) -> String {
        match self {
            Self::BuiltIn(knowledge) => knowledge.to_string(),
            Self::File(path) => saved_path(&name_of(path)),
        }
    }

    /// The same source, with a relative path taken to start from this folder.
    pub fn under(self, folder: &Path) -> Self {
        match self {
            Self::File(path) => Self::File(folder.join(path)),
            built_in => built_in,
        }
    }
}

impl Default for KnowledgeSource {
    fn default() -> Self {
        Self::BuiltIn(Knowledge::default())
    }
}

impl From<Knowledge> for KnowledgeSource {
    fn from(knowledge: Knowledge) -> Self {
        let name = knowledge.to_string();
        if Knowledge::names_a_file(&name) { Self::File(name.into()) } else { Self::BuiltIn(knowledge) }
    }
}

impl FromStr for KnowledgeSource {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if Knowledge::names_a_file(text) {
            return Ok(Self::File(text.into()));
        }
        let is_number = text.parse::<f64>().is_ok();
        let other_way = if is_number { "" } else { ", or the .toml file of a profile" };
        text.parse().map(Self::BuiltIn).map_err(|error| Error::from(error).and(other_way))
    }
}

impl fmt::Display for KnowledgeSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BuiltIn(knowledge) => knowledge.fmt(f),
            Self::File(path) => path.display().fmt(f),
        }
    }
}

/// A file's name without its folder.
pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Where a run's folder keeps a profile.
pub fn saved_path(name: &str) -> String {
    format!("profiles/{name}")
}

/// Whether this knowledge is the built-in profile, `people`.
pub fn is_people(knowledge: Knowledge) -> bool {
    knowledge == Profile::people().knowledge()
}

pub fn read(path: &Path) -> Result<Profile> {
    parse(&name_of(path), &files::read(path, "profile", MAX_BYTES)?).map_err(|error| error.within(path.display()))
}

pub fn parse(name: &str, bytes: &[u8]) -> Result<Profile> {
    parse_text(name, bytes).map_err(|error| error.about(Subject::Config))
}

fn parse_text(name: &str, bytes: &[u8]) -> Result<Profile> {
    let (text, _, damaged) = encoding_rs::UTF_8.decode(bytes);
    require!(!damaged, "it is not UTF-8 text; save it as UTF-8");
    let mut keys = in_lower_case(text.parse().map_err(Error::invalid)?)?;
    // The format is checked first, since a newer format may have keys that this version does not know.
    if let Some(format) = keys.remove("format") {
        check_format(from_value::<u32>(format).map_err(|error| error.within("format"))?.into(), FORMAT)?;
    }
    require!(!keys.is_empty(), "it has no nutrient; a profile has a table such as [calorie]");
    let mut measured = Vec::new();
    for (key, value) in keys {
        let nutrient: Nutrient = key.parse().map_err(Error::bad_input)?;
        let Value::Table(figures) = value else {
            return Err(Error::bad_input(format!("{key} must be a table; write [{key}], with its figures below")));
        };
        let guessing = in_lower_case(figures).and_then(guessing);
        measured.push((nutrient, guessing.map_err(|error| error.within(&key))?));
    }
    completed(name, measured)
}

/// Reads the table of one nutrient.
fn guessing(figures: Table) -> Result<Guessing> {
    // Each number is checked alone first, so that an error can name its key.
    for (key, value) in figures.iter().filter(|(key, _)| !["assumed", "foods"].contains(&key.as_str())) {
        from_value::<f64>(value.clone()).map_err(|error| error.within(key))?;
    }
    from_value(figures.into())
}

fn in_lower_case(table: Table) -> Result<Table> {
    if let Some(key) = table.keys().map(|key| key.to_lowercase()).duplicates().next() {
        return Err(Error::bad_input(format!("{key} is given twice")));
    }
    Ok(table.into_iter().map(|(key, value)| (key.to_lowercase(), value)).collect())
}

/// A profile with the `given` nutrients. Any other nutrient gets the figures of `people`, marked as assumed.
pub fn completed(name: &str, given: impl IntoIterator<Item = (Nutrient, Guessing)>) -> Result<Profile> {
    let people = Profile::people();
    let mut nutrients: [Guessing; 4] = std::array::from_fn(|n| people.nutrient(Nutrient::ALL[n]).clone());
    nutrients.iter_mut().for_each(|guessing| guessing.assumed = true);
    for (nutrient, guessing) in given {
        nutrients[nutrient as usize] = guessing;
    }
    Ok(Profile::new(name, nutrients)?)
}

/// The profile as a file that [`parse`] gives back exactly.
pub fn to_toml(profile: &Profile) -> String {
    format!("{HEADING}\nformat = {FORMAT}\n\n{}", figures(profile))
}

fn figures(profile: &Profile) -> Table {
    let table = |&nutrient: &Nutrient| (nutrient.to_string(), to_table(profile.nutrient(nutrient)).into());
    Nutrient::ALL.iter().map(table).collect()
}

/// The hash by which a run recognises its profile. Stored runs depend on every byte that is hashed.
pub fn hash(profile: &Profile) -> String {
    sha256(serde_json::json!(figures(profile)).to_string().as_bytes())
}

/// Tells the user which nutrients, and how many foods of this deck, their profile has no data for.
pub fn notices(profile: &Profile, deck: &Deck) -> Vec<String> {
    let name = profile.knowledge();
    let guessings = Nutrient::ALL.iter().map(|&nutrient| (nutrient, profile.nutrient(nutrient)));
    let assumed = guessings.clone().filter(|(_, guessing)| guessing.assumed).map(|(nutrient, _)| nutrient).join(", ");
    let listing = guessings
        .map(|(_, guessing)| guessing)
        .filter(|guessing| !guessing.assumed && !guessing.foods.is_empty())
        .collect_vec();
    let errors = listing.iter().map(|guessing| guessing.errors_about(deck.foods().iter().map(|food| &food.name)));
    let listed = errors.map(|errors| errors.iter().flatten().count()).max().unwrap_or(0);
    let foods = deck.foods().len();

    let mut notices = Vec::new();
    if !assumed.is_empty() {
        notices.push(format!("{name} has no data of its own for {assumed}, so those are assumed"));
    }
    if !listing.is_empty() && listed < foods {
        notices.push(format!(
            "{name} has guesses for {listed} of the deck's {foods} foods; errors about the rest are drawn"
        ));
    }
    notices
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_example_file_has_the_figures_of_people() {
        let example = std::fs::read_to_string("../../configs/profiles/people.toml").unwrap();
        assert_eq!(example, to_toml(&Profile::people()));
    }

    #[test]
    fn a_profile_comes_back_exactly_whatever_its_foods_are_called() {
        let mut guessing = Guessing::new(0.1 + 0.2, 1e-7);
        guessing.foods =
            ["Kale", "kale", "a\"b.c\x1b", "[x]"].iter().map(ToString::to_string).zip([0.5, -1.0, 0.0, 2.0]).collect();
        let profile = completed("a.toml", [(Nutrient::Fiber, guessing)]).unwrap();
        assert!(!to_toml(&profile).contains('\x1b'));
        assert_eq!(parse("a.toml", to_toml(&profile).as_bytes()).unwrap(), profile);
    }
}
