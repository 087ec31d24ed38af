// How exact a log's numbers are, judged from how they are written.
#pragma once

#include <string_view>
#include <vector>

namespace carom {

// Of a group of numbers that were printed in the same way. The longest shows how many digits that way gives.
class WrittenDigits {
public:
    void add(std::string_view text, double value);

    // Whether the digits show rounding. A few short numbers, such as 2 and 0.5, show nothing.
    bool are_rounded() const;
    bool may_be_floats() const { return may_be_floats_; }

    // How far a number of the group may be from the value that was printed.
    double spread(double value) const;

    // The same, of a result: with few digits it is rounded all the same.
    double result_spread(double value) const;

    // Where the group is printed as by %.3g or %.4g, how far that may move a number; otherwise 0. Only a whole record
    // has enough numbers to show it.
    double short_form_spread(double value) const;

private:
    int decimals_ = 0;
    int significant_ = 0;
    bool is_padded_ = false;  // as printf's %f leaves it: 1.50
    bool may_be_floats_ = true;
    std::vector<double> longest_;  // the different values that have all the decimals
    std::vector<double> fullest_;  // and those that have all the significant digits
};

}  // namespace carom
