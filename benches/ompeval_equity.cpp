// Exact equity on one thread, through OMPEval's public interface.

#include <functional>
#include <sstream>
#include <string>
#include <vector>

#include "omp/EquityCalculator.h"

struct Spot {
    std::vector<omp::CardRange> ranges;
    uint64_t board, dead;
};

// Spaces separate the players' ranges. The spot is never freed.
extern "C" Spot* read_spot(const char* ranges, const char* board, const char* dead) {
    auto spot = new Spot{{}, omp::CardRange::getCardMask(board), omp::CardRange::getCardMask(dead)};
    std::istringstream words(ranges);
    for (std::string range; words >> range;) spot->ranges.emplace_back(range);
    return spot;
}

extern "C" double first_equity(const Spot* spot) {
    omp::EquityCalculator calculator;
    const bool enumerate = true;
    const unsigned threads = 1;
    if (!calculator.start(spot->ranges, spot->board, spot->dead, enumerate, 0, nullptr, 0.2, threads))
        return -1;
    calculator.wait();
    return calculator.getResults().equity[0];
}
