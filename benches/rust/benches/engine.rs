//! One thread, on the spots of `deal(SEED, 0..)`. `benches/engine/table.py` reads the results.

use std::hint::black_box;
use std::time::Duration;

use criterion::{Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use showdown_benches::BruteForce;
use showdown_benches::evaluators::{AyaPoker, Evaluate, RsPoker, Showdown};
use showdown_core::holdem::{self, Rules, Spot, batch::Spots, batch::Values, reference};
use showdown_core::{Card, CpuPath, Evaluator, batch, deal};

const SEED: u64 = 1;
const DEALS: usize = 1 << 20;

fn deals<const N: usize>() -> Vec<[u8; N]> {
    (0..DEALS as u64).map(|hand| deal(SEED, hand).map(Card::id)).collect()
}

fn spot(ids: &[u8]) -> Spot {
    let cards: Vec<_> = ids.iter().map(|&id| Card::DECK[usize::from(id)]).collect();
    Spot::new(&cards[..2], &cards[2..]).expect("a deal is a spot")
}

/// Times `work` on `count` rows, given the first. It gets the next rows each time.
fn measure(criterion: &mut Criterion, name: [&str; 2], count: usize, mut work: impl FnMut(usize)) {
    let mut group = criterion.benchmark_group(name[0]);
    group.throughput(Throughput::Elements(count as u64)).sampling_mode(SamplingMode::Flat);
    let mut firsts = (0..=DEALS - count).step_by(count).cycle();
    group.bench_function(name[1], |timer| timer.iter(|| work(firsts.next().expect("a cycle"))));
}

fn brute_force<E: Evaluate>(criterion: &mut Criterion, evaluator: E) {
    let (force, flops, rivers) = (BruteForce::new(evaluator), deals::<5>(), deals::<7>());
    let expected = |ids: &[u8]| holdem::chip_sums(CpuPath::detect(), &Rules::default(), &spot(ids));
    flops[..20].iter().for_each(|ids| assert_eq!(force.flop(ids), *expected(ids)));
    rivers[..20_000].iter().for_each(|ids| assert_eq!(force.river(ids), *expected(ids)));

    measure(criterion, ["flop", E::NAME], 32, |first| {
        flops[first..][..32].iter().for_each(|ids| _ = black_box(force.flop(ids)));
    });
    measure(criterion, ["river", E::NAME], 4096, |first| {
        rivers[first..][..4096].iter().for_each(|ids| _ = black_box(force.river(ids)));
    });
    let mut strengths = vec![force.strength(&rivers[0]); DEALS];
    measure(criterion, ["evaluate", E::NAME], DEALS, |_| {
        strengths.iter_mut().zip(&rivers).for_each(|(out, ids)| *out = force.strength(ids));
        black_box(&strengths);
    });
}

fn street<const BOARD: usize>(criterion: &mut Criterion, name: &str, rows: [usize; 2]) {
    let (rules, cards, [slow_rows, fast_rows]) = (Rules::default(), deals::<7>(), rows);
    measure(criterion, [name, "reference"], slow_rows, |first| {
        for ids in &cards[first..][..slow_rows] {
            black_box(reference::chip_sums(&rules, &spot(&ids[..2 + BOARD])));
        }
    });
    let holes: Vec<_> = cards.iter().map(|ids| [ids[0], ids[1]]).collect();
    let boards: Vec<[u8; BOARD]> =
        cards.iter().map(|ids| std::array::from_fn(|at| ids[2 + at])).collect();
    let spots = Spots::new(&holes, &boards).expect("the widths are right");
    let mut chips = vec![0i64; 2 * fast_rows];
    measure(criterion, [name, "core"], fast_rows, |first| {
        Values::new(CpuPath::detect(), &rules, spots, fast_rows)
            .fill(first, &mut chips)
            .expect("deals");
        black_box(&chips);
    });
}

fn engine(criterion: &mut Criterion) {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
    brute_force(criterion, Showdown(Evaluator::get()));
    brute_force(criterion, AyaPoker);
    brute_force(criterion, RsPoker);
    street::<3>(criterion, "flop", [8, 1 << 14]);
    street::<5>(criterion, "river", [4096, 1 << 18]);
    let (hands, mut strengths) = (deals::<7>(), vec![0; DEALS]);
    measure(criterion, ["evaluate", "core"], DEALS, |_| {
        batch::evaluate(&hands, 0, black_box(&mut strengths)).expect("deals are hands");
    });
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(30)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(2))
        .nresamples(1001);
    targets = engine
}
criterion_main!(benches);
