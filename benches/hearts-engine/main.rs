//! Whole games of Hearts, with two seats of a salad agent against two of a `hearts-engine` bot.
//!
//! Both engines follow every game, and must agree on its points. Each deal is played twice, with the sides swapped.
//!
//! Usage: `against-hearts-engine heuristic|mc DEALS SEED`. Prints a line for each deal: the points of our seats and
//! of theirs, the hands played, and the seconds that each side took.

use std::error::Error;
use std::time::{Duration, Instant};

use hearts_engine::hearts::{self, PassDirection, Round};
use hearts_engine::{HeuristicBot, MonteCarloBot, Strategy, Table};
use rand::SeedableRng;
use rand::rngs::StdRng;
use salad_agents::{Agent, Heuristic, Search, Sight, Turn};
use salad_engine::tricks::{BrokenBy, Card, Phase, Rank, Rules, State, Suit, Tricks};
use salad_engine::{Deal, Game, Move, Seat};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const SAMPLES: u32 = 128;

/// Our seats, a bit for each. With the sides swapped, these are all the ways to sit two and two.
const SEATINGS: [u8; 3] = [0b0101, 0b0011, 0b1001];

const SUITS: [hearts::Suit; 4] =
    [hearts::Suit::Clubs, hearts::Suit::Diamonds, hearts::Suit::Hearts, hearts::Suit::Spades];

fn their_card(card: Card) -> hearts::Card {
    hearts::Card { suit: SUITS[card.suit() as usize], rank: hearts::Rank::new(card.rank() as u8 + 2) }
}

fn our_card(card: hearts::Card) -> Card {
    let suit = SUITS.iter().position(|&suit| suit == card.suit).unwrap_or(0);
    Card::new(Suit::ALL[suit], Rank::ALL[usize::from(card.rank.get()) - 2])
}

/// Tells their table of cards that have been chosen already.
struct Chosen<'a>(&'a [Card]);

impl Strategy for Chosen<'_> {
    fn pass_cards(&mut self, _: &hearts_engine::View<'_>) -> [hearts::Card; 3] {
        std::array::from_fn(|place| their_card(self.0[place]))
    }

    fn play_card(&mut self, _: &hearts_engine::View<'_>) -> hearts::Card {
        their_card(self.0[0])
    }
}

struct Match {
    game: Tricks,
    ours: Box<dyn Agent<Tricks>>,
    /// By seat, since a bot may keep a plan from one turn to the next.
    theirs: Vec<Box<dyn Strategy>>,
    /// Ours, then theirs.
    time: [Duration; 2],
}

impl Match {
    /// The cards that the seat to move chooses: one, or their whole pass.
    fn choose(&mut self, state: &State, table: &Table, seat: Seat, is_ours: bool) -> Result<Vec<Card>> {
        let began = Instant::now();
        let cards = if is_ours {
            let mut step = [Move::default()];
            self.ours.decide(&[Turn::new(&self.game, state, Sight::View)], &mut step)?;
            Vec::from_iter(Card::of(step[0]))
        } else {
            let view = table.view(hearts::Seat::ALL[seat.index()]);
            let bot = &mut self.theirs[seat.index()];
            match self.game.view(state, seat).phase() {
                Phase::Slough => bot.pass_cards(&view).map(our_card).into(),
                _ => vec![our_card(bot.play_card(&view))],
            }
        };
        self.time[usize::from(!is_ours)] += began.elapsed();
        Ok(cards)
    }

    fn play_hand(&mut self, state: &mut State, our_seats: u8) -> Result<()> {
        let number = state.hands_played();
        let scores =
            |game: &Tricks, state: &State| std::array::from_fn(|seat| game.score(state, Seat::new(seat)) as u16);
        let before: [u16; 4] = scores(&self.game, state);
        let dealt = std::array::from_fn(|seat| state.held(Seat::new(seat)).iter().map(their_card).collect());
        let rules = hearts::Rules::new();
        let mut table =
            Table::new(Round::from_deal(rules, PassDirection::from_deal_index(number as u32), dealt)?).scores(before);
        while let Some(seat) = self.game.turn(state).filter(|_| state.hands_played() == number) {
            let sloughing = self.game.view(state, seat).phase() == Phase::Slough;
            let cards = self.choose(state, &table, seat, our_seats >> seat.index() & 1 == 1)?;
            cards.iter().try_for_each(|&card| self.game.play(state, card.into()))?;
            if !sloughing {
                table.step(&mut Chosen(&cards))?;
            } else if self.game.view(state, seat).phase() != Phase::Slough {
                for seat in Seat::all(4) {
                    table.step(&mut Chosen(&state.sloughed(seat).iter().collect::<Vec<_>>()))?;
                }
            }
        }
        let points = table.round().result().ok_or("their hand has not ended")?.scores(&rules);
        let agree = scores(&self.game, state) == std::array::from_fn(|seat| before[seat] + points[seat]);
        if agree { Ok(()) } else { Err("the two engines give different points".into()) }
    }
}

/// The preset, but that only a heart breaks hearts, as in their engine.
fn hearts() -> Result<Tricks> {
    let preset: toml::Table = include_str!("../../sim/play/src/games/tricks/presets/hearts.toml").parse()?;
    let mut rules: Rules = preset["rules"].clone().try_into()?;
    rules.broken_by = BrokenBy::Suit;
    Ok(Tricks::new(&rules, 4)?)
}

fn main() -> Result<()> {
    let [agent, deals, seed] = &std::env::args().skip(1).collect::<Vec<_>>()[..] else {
        return Err("usage: against-hearts-engine heuristic|mc DEALS SEED".into());
    };
    let seed: u64 = seed.parse()?;
    let game = hearts()?;
    let searcher = |seat: u64| MonteCarloBot::new(StdRng::seed_from_u64(seed.wrapping_add(seat))).samples(SAMPLES);
    let (ours, theirs): (Box<dyn Agent<Tricks>>, Vec<Box<dyn Strategy>>) = match agent.as_str() {
        "heuristic" => (Box::new(Heuristic::new(&game)), (0..4).map(|_| Box::new(HeuristicBot::new()) as _).collect()),
        "mc" => (
            Box::new(Search::flat(&game, Search::<Tricks>::WORLDS)),
            (0..4).map(|seat| Box::new(searcher(seat)) as _).collect(),
        ),
        _ => return Err("the agent is heuristic or mc".into()),
    };
    let mut sides = Match { game, ours, theirs, time: [Duration::ZERO; 2] };
    for (deal, seating) in (0..deals.parse()?).zip(SEATINGS.into_iter().cycle()) {
        let mut points = [0; 2];
        let mut hands = 0;
        for our_seats in [seating, !seating] {
            let mut state = sides.game.start(Deal::new(seed, deal), &[]);
            while sides.game.turn(&state).is_some() {
                sides.play_hand(&mut state, our_seats)?;
            }
            for seat in Seat::all(4) {
                points[usize::from(our_seats >> seat.index() & 1 == 0)] += sides.game.score(&state, seat);
            }
            hands += state.hands_played();
        }
        let [our_time, their_time] = std::mem::take(&mut sides.time).map(|time| time.as_secs_f64());
        println!("{} {} {hands} {our_time} {their_time}", points[0], points[1]);
    }
    Ok(())
}
