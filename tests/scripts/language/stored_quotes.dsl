/ A quote that reaches a function in a way that the script does not show /
makers set {unit: damage -> {damage: damage}}; makers.unit(quote(2d8)) /* warning: rolls `damage` once … quote(damage) */

unit(damage) gets {damage: damage}; dice set concat([quote(d6)], [quote(d8)]); map(reverse(dice), unit) /* warning: quote(damage) */

unit(damage) gets {damage: damage}; big set true; unit(if[big, quote(d12), quote(d4)]) /* warning: quote(damage) */

unit(damage, armed) gets {damage: if[armed, damage, 1]}; unit(quote(d12), true) /* warning: quote(damage) */

apply(make) gets make(quote(d6)); apply(die -> {bite: die}) /* warning: quote(die) */

/ The same inside a study /
makers set {unit: damage -> {damage: damage}}
mean(simulate(10, { ogre set makers.unit(quote(2d8)); ogre.damage + ogre.damage })) /* warning: quote(damage) */

makers set {unit: damage -> {damage: damage}}
mean(exact({ ogre set makers.unit(quote(2d8)); ogre.damage + ogre.damage })) /* warning: quote(damage) */

/ A quote that is picked from data is rolled on the way in. That matters once a study reads the result /
unit(damage) gets {damage: damage}; arms set {club: quote(d1)}; ogre set unit(arms.club); ogre.damage /* → 1 */
mean(exact(d6 + ogre.damage)) /* warning: rolls `arms.club` once … `quote(arms.club)`, and `quote(damage)` in the function */

unit(damage) gets {damage: quote(damage)}; arms set {club: quote(d4)}; ogre set unit(quote(arms.club))
mean(fractions(d6 + ogre.damage)) /* → 6 */

kinds set [{name: "rat", bite: quote(d4)}]; pack set map(kinds, kind -> {hp: 3, bite: kind.bite})
mean(exact(d6 + pack[0].bite)) /* warning: quote(kind.bite) */

/ Rolls that are meant /
kinds set [{hp: quote(d1)}]; pack set map(kinds, kind -> {hp: kind.hp()}); mean(exact(d6 + pack[0].hp)) /* → 4.5 */
attack(weapon) gets {dealt: weapon.damage}; axe set {damage: quote(d8)}; swing set attack(axe); mean(exact(attack(axe).dealt)) /* → 4.5 */
stat gets d1; hero(might) gets {might: might}; ann set hero(stat); mean(exact(d6 + ann.might)) /* → 4.5 */
mean(exact(hero(axe.damage).might)) /* → 4.5 */
