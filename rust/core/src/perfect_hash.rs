//! A collision-free map from a fixed set of keys to small indices.

use std::cmp::Reverse;

/// Hash and displace: one multiplication picks a bucket and a slot, and the bucket's offset moves
/// all its keys to slots that no other key has. Both sizes are powers of two.
pub(crate) struct PerfectHash<const BUCKETS: usize, const SLOTS: usize> {
    multiplier: u64,
    offsets: [u16; BUCKETS],
}

impl<const BUCKETS: usize, const SLOTS: usize> PerfectHash<BUCKETS, SLOTS> {
    /// Tries a fixed series of multipliers until one separates the keys, which must be distinct.
    pub(crate) fn new(keys: &[u64]) -> Self {
        const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
        std::iter::successors(Some(GOLDEN_RATIO), |last| Some(last.wrapping_mul(GOLDEN_RATIO)))
            .find_map(|multiplier| Self::with_multiplier(keys, multiplier))
            .expect("the series is endless")
    }

    #[inline(always)]
    pub(crate) fn slot(&self, key: u64) -> usize {
        let (bucket, slot) = Self::split(key, self.multiplier);
        (slot + usize::from(self.offsets[bucket])) % SLOTS
    }

    #[inline(always)]
    fn split(key: u64, multiplier: u64) -> (usize, usize) {
        let hash = key.wrapping_mul(multiplier);
        let bucket_shift = 64 - BUCKETS.ilog2();
        ((hash >> bucket_shift) as usize, (hash >> (bucket_shift - SLOTS.ilog2())) as usize)
    }

    fn with_multiplier(keys: &[u64], multiplier: u64) -> Option<Self> {
        let mut hashes: Vec<_> = keys
            .iter()
            .map(|&key| Self::split(key, multiplier))
            .map(|(bucket, slot)| bucket * SLOTS + slot % SLOTS)
            .collect();
        hashes.sort_unstable();
        if hashes.windows(2).any(|pair| pair[0] == pair[1]) {
            return None;
        }
        let mut buckets: Vec<_> = hashes.chunk_by(|a, b| a / SLOTS == b / SLOTS).collect();
        // Large buckets are the hardest to fit, so they go in while there is most room.
        buckets.sort_by_key(|bucket| Reverse(bucket.len()));

        let mut offsets = [0; BUCKETS];
        let mut taken = vec![false; SLOTS];
        for bucket in buckets {
            let slots = |offset: u16| bucket.iter().map(move |h| (h + usize::from(offset)) % SLOTS);
            let offset = (0..=u16::MAX).find(|&offset| slots(offset).all(|slot| !taken[slot]))?;
            slots(offset).for_each(|slot| taken[slot] = true);
            offsets[bucket[0] / SLOTS] = offset;
        }
        Some(Self { multiplier, offsets })
    }
}
