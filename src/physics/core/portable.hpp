// Sines, logarithms and the like that give the same bits on every system.
// Each C library rounds its own differently, and one bit is enough to change where a tumbling box comes to rest.
#pragma once

namespace carom::portable {

// Each is the nearest double to the true value, but for rare near-ties. Special values are as in <cmath>.
double sin(double x);
double cos(double x);
double tan(double x);
double asin(double x);
double acos(double x);
double atan(double x);
double atan2(double y, double x);
double exp(double x);
double expm1(double x);
double log(double x);
double log1p(double x);
double log10(double x);
double pow(double x, double y);
double hypot(double x, double y);

}  // namespace carom::portable
