// Our loop over rows of seven card ids, on OMPEval's public interface. It numbers cards as we do.

#include <cstddef>
#include <cstdint>

#include "omp/HandEvaluator.h"

extern "C" void evaluate(const uint8_t* __restrict ids, size_t rows, uint16_t* __restrict out) {
    static const omp::HandEvaluator evaluator;
    for (size_t row = 0; row < rows; ++row, ids += 7) {
        omp::Hand hand = omp::Hand::empty();
        for (int card = 0; card < 7; ++card) hand += omp::Hand(ids[card]);
        out[row] = evaluator.evaluate(hand);
    }
}
