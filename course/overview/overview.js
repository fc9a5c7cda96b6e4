// Renders the class overview. It follows reports/page/scripts/dom.js and format.js in one module.

const classData = JSON.parse(document.getElementById('class-data').textContent);
const {students, exercises} = classData;
const submitters = students.filter(student => student.has_submission);
const studentsToReview = students.filter(student => student.total === null);
const decidedTotals = submitters.map(student => student.total).filter(total => total !== null);

const formatPoints = new Intl.NumberFormat('en', {maximumFractionDigits: 3}).format;
const formatScore = points => (points === null ? createElement('b', {}, '?') : formatPoints(points));
const formatMean = values => (values.length ? formatThreeDigits(values.reduce((a, b) => a + b) / values.length) : '–');
const createControl = (label, control) => createElement('label', {}, `${label} `, control);
const createBar = (value, maxValue) =>
  createElement('div', {className: 'bar', style: `width: ${maxValue > 0 ? (100 * value) / maxValue : 0}%`});

// Returns the name and the ID of `student`. The name links to the feedback, if there is any.
function renderStudentName({name, id, directory}) {
  const href = `students/${encodeURIComponent(directory)}/feedback.txt`;
  return addSubtitle(directory ? createElement('a', {href}, name) : name, id !== name && id);
}

// Returns a table with a bar for each of `rows`, which are pairs of a label and a count.
function renderBarTable(headings, rows) {
  const maxCount = Math.max(...rows.map(([, count]) => count));
  const cells = rows.map(([label, count]) => [label, count, createBar(count, maxCount)]);
  return createTable('bars', [...headings, ''], cells);
}

function renderSummaryCards() {
  const cards = [
    ['Students', students.length],
    ['Mean of submitters', `${formatMean(decidedTotals)} of ${formatPoints(classData.max_points)}`],
    ['Need review', studentsToReview.length],
    ['Late', students.filter(student => student.is_late).length],
    ['No submission', students.length - submitters.length],
  ].map(([label, value]) => createElement('div', {}, createElement('small', {}, label), createElement('b', {}, value)));
  return createElement('div', {className: 'summary-cards'}, cards);
}

function renderDistributionSection() {
  const binCount = 10;
  const getBinIndex = total => Math.floor((binCount * total) / (classData.max_points || 1) + 1e-9);
  const totalsByBin = Map.groupBy(decidedTotals, getBinIndex);
  const bins = Array.from({length: binCount + 1}, (_, index) => [
    index === binCount ? '100%' : `${10 * index}% to ${10 * index + 9}%`,
    totalsByBin.get(index)?.length ?? 0,
  ]);
  const exerciseRows = exercises.map(({name, max_points}, index) => {
    const scores = submitters.map(student => student.answers[index].points).filter(points => points !== null);
    const fullCreditCount = scores.filter(points => points >= max_points - 1e-9).length;
    return [name, formatMean(scores), formatPoints(max_points), `${fullCreditCount} of ${scores.length}`];
  });
  const tables = [
    renderBarTable(['Total', 'Students'], bins.reverse()),
    createTable('', ['Exercise', 'Mean', 'Out of', 'Full credit'], exerciseRows),
  ];
  const caption = createCaption('The tables cover the submitters whose scores are decided.');
  const columns = createElement('div', {className: 'columns'}, tables);
  return createSection('summary', 'Summary', renderSummaryCards(), caption, columns);
}

function renderReviewSection() {
  const rows = studentsToReview.map(student => [
    renderStudentName(student),
    addSubtitle(student.notes.filter(note => note.includes('review: ')).join('; '), student.late_explanation),
  ]);
  const contents = rows.length
    ? [
        createCaption('These students have no total, and no row in canvas.csv or moodle.csv.'),
        createTable('reviews', ['Student', 'Reason'], rows),
      ]
    : createCaption('No score needs review.');
  return createSection('review', 'Needs review', contents);
}

function renderFindingsSection() {
  const renderCauses = optionIndex => {
    const answers = submitters.flatMap(student => (optionIndex ? student.answers[optionIndex - 1] : student.answers));
    const causes = answers.flatMap(answer => answer.causes);
    const rows = [...Map.groupBy(causes, cause => cause)].map(([cause, group]) => [cause, group.length]);
    rows.sort((a, b) => b[1] - a[1]);
    return rows.length ? renderBarTable(['Finding', 'Files'], rows) : createCaption('No file has lost points.');
  };
  const optionNames = ['All exercises', ...exercises.map(exercise => exercise.name)];
  const {dropdown, view} = createSelectableView('Exercise', optionNames, 0, renderCauses);
  return createSection('findings', 'Most common findings', createControl('Exercise', dropdown), view);
}

// Ranks the answers to the exercise `exerciseIndex` by their points, and then by `metric`. Equal answers share a rank.
function renderRanking(exerciseIndex, metric) {
  const isSpeed = metric === 'ceiling_fraction';
  const direction = isSpeed || metric === 'parallelism' ? -1 : 1;
  const getSortPoints = entry => entry.points ?? exercises[exerciseIndex].max_points;
  const compareEntries = (a, b) => getSortPoints(b) - getSortPoints(a) || direction * (a.value - b.value);
  const entries = submitters
    .map(student => {
      const {points, metrics} = student.answers[exerciseIndex];
      return {student, points, value: metrics[metric]};
    })
    .filter(entry => entry.value !== undefined)
    .sort(compareEntries);
  const maxValue = Math.max(...entries.map(entry => entry.value));
  const rows = entries.map(entry => [
    1 + entries.findIndex(other => compareEntries(other, entry) === 0),
    renderStudentName(entry.student),
    formatScore(entry.points),
    (isSpeed ? formatPercent : formatInteger)(entry.value),
    createBar(entry.value, maxValue),
  ]);
  const headings = ['Rank', 'Student', 'Points', isSpeed ? "Speed, of the GPU's ceiling" : metric, ''];
  const leaderCount = 10;
  const remainingRanks = createElement(
    'details',
    {},
    createElement('summary', {}, `${rows.length - leaderCount} more`),
    createTable('leaders', headings, rows.slice(leaderCount)),
  );
  return [createTable('leaders', headings, rows.slice(0, leaderCount)), rows.length > leaderCount && remainingRanks];
}

function renderRankingSection() {
  const renderExercise = index => {
    const metrics = removeDuplicates(submitters.flatMap(student => Object.keys(student.answers[index].metrics)));
    if (metrics.length === 0) return createCaption('No file for this exercise is free of findings.');
    const {dropdown, view} = createSelectableView('Metric', metrics, 0, option =>
      renderRanking(index, metrics[option]),
    );
    return [createControl('Rank by', dropdown), view];
  };
  const exerciseNames = exercises.map(exercise => exercise.name);
  const {dropdown, view} = createSelectableView('Exercise', exerciseNames, 0, renderExercise);
  const caption = createCaption(
    'The files without findings, by points and then by the selected metric. Counts come from the emulator. Speed is ',
    'measured on a GPU, if the exercise has a speed goal.',
  );
  return createSection('ranking', 'Ranking', caption, createControl('Exercise', dropdown), view);
}

function renderScoresSection() {
  const comparators = {
    Name: () => 0,
    'Highest total': (a, b) => (b.total ?? -1) - (a.total ?? -1),
    'Lowest total': (a, b) => (a.total ?? -1) - (b.total ?? -1),
  };
  const headings = ['Student', 'Total', ...exercises.map(exercise => exercise.name), 'Notes'];
  const renderRow = student => [
    renderStudentName(student),
    createElement('b', {}, formatScore(student.total)),
    ...student.answers.map(answer => formatScore(answer.points)),
    createElement('span', {className: 'muted'}, student.notes.join('; ')),
  ];
  const {dropdown, view} = createSelectableView('Order', Object.keys(comparators), 0, index =>
    createTable('scores', headings, students.toSorted(Object.values(comparators)[index]).map(renderRow)),
  );
  return createSection('scores', 'Scores', createControl('Sort by', dropdown), view);
}

const sections = [
  renderDistributionSection(),
  renderReviewSection(),
  renderFindingsSection(),
  renderRankingSection(),
  renderScoresSection(),
];
const navigationLinks = sections.map(section => createLink(section.id, section.firstChild.textContent));
const header = createElement(
  'header',
  {},
  createElement('h1', {}, classData.title),
  classData.deadline && createCaption(classData.deadline),
  classData.warnings.map(warning => createAlert(`Warning: ${warning}.`)),
  createElement('nav', {}, navigationLinks),
);
document.title = `${classData.title}: class overview`;
document.querySelector('main').append(header, ...sections);
