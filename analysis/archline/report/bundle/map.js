/* Built from map-page/ by `npm run build`. */
"use strict";(()=>{function I(t,e){let n=new Map;for(let i of t){let r=e(i);r!==void 0&&!n.get(r)?.push(i)&&n.set(r,[i])}return n}function B(t,e){return t.reduce((n,i)=>n+e(i),0)}function E(t,e){return Array.from(t,i=>({
item:i,value:e(i)})).sort((i,r)=>r.value-i.value).map(({item:i})=>i)}function qt(t,e){let[n,i]=[void 0,1/0];for(let r of t){let s=e(r);s<i&&([n,i]=[r,s])}return n}function V(t,e,n){return Math.max(e,Math.
min(t,n))}function R(t){return String(t).replace(/\B(?=(\d{3})+$)/g,",")}function O(t,e){return`${R(t)} ${e}${t===1?"":"s"}`}function ut(t){return t.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu,e=>`\
\\u${e.charCodeAt(0).toString(16).padStart(4,"0")}`)}function pe(t){return t.slice(0,t.lastIndexOf("/")+1)}function Gt(t){let e=pe(t[0]?.path??"");for(let{path:n}of t)for(;!n.startsWith(e);)e=pe(e.slice(
0,-1));return e}function Gn(t){let e=t.split("/");return e.slice(e.at(-2)==="src"?-3:-2).join("/")}var Rr=[0,.4,.6,.8],me=class{floors;constructor(e){let n=Ze(e.filter(i=>i.part));this.floors=[...new Set(Rr.map(i=>Math.ceil(Math.max(n,1)**i)))]}classOf(e){return this.classAt(Ze(e.files))}scale(){let e=[
0,...this.floors];return e.map((n,i)=>{let r=(e[i+1]??1/0)-1,s=r===1/0?"+":r>n?`\u2013${R(r)}`:"";return[this.classAt(n),R(n)+s]})}classAt(e){return`heat-${this.floors.filter(n=>n<=e).length}`}};function Xn({
kind:t,files:e}){let n=O(Ze(e),"recent commit");return t==="file"?n:`${n} to its most changed file`}function Ze(t){return t.reduce((e,n)=>Math.max(e,n.commits),0)}var Z=typeof acquireVsCodeApi=="function"?acquireVsCodeApi():void 0;function Wn(t,e=1){Z?.postMessage({type:"open",path:t,line:e})}function Yn(t){Z&&(addEventListener("message",e=>e.data&&t(e.data)),Z.
postMessage({type:"ready"}))}var Xt=class{constructor(e){this.data=e;this.files=Br(e);for(let n of this.files)this.paths.set(n.path,n);this.central=e.central.map(n=>this.files[n]),this.central.forEach((n,i)=>n.rank=i+1);for(let[n,
i]of e.special)this.files[n].special=i;this.parts=this.findParts(),this.heat=new me(this.files),this.connect()}data;files;parts;central;heat;wrong=[];things=new Map;paths=new Map;file(e){return this.paths.
get(e)}thing(e){let n=e.startsWith("file:")&&this.paths.get(e.slice(5));return n?this.thingOf(n):this.things.get(e)}thingOf(e){let n=`file:${e.path}`;return this.things.has(n)||this.things.set(n,{id:n,
kind:"file",label:Gn(e.path),files:[e],height:e.height}),this.things.get(n)}homeOf(e){return e.part??this.parts.find(n=>n.files[0].subsystem===e.subsystem)}testsOf(e){return this.files.filter(n=>n.role===
"test"&&n.subsystem===e.files[0].subsystem)}findParts(){let e=I(this.files.keys(),n=>this.data.files.part[n]);return this.data.parts.map((n,i)=>{let r=e.get(i).map(u=>this.files[u]),s=this.data.partNames[i],
{label:o,level:a}=this.data.shelves[n],l=`subsystem:${s}${a===null?`
${o}`:""}`;for(;this.things.has(l);)l+=`
`;let c={id:l,kind:"subsystem",label:s,files:r,height:Qe(r)};for(let u of r)u.part=c;return this.things.set(l,c),c})}connect(){let{source:e,target:n}=this.data.imports;for(let i=0;i<e.length;i++){let r=this.
files[e[i]],s=this.files[n[i]],o=s.importers.at(-1);if(o?.source===r)o.rows.push(i);else if(r!==s){let a={source:r,target:s,rows:[i],wrong:void 0,isNew:!1};r.imports.push(a),s.importers.push(a)}}for(let[
i,r,s,o]of this.data.wrong){let a=this.files[i].imports.find(l=>l.target===this.files[r]);a&&this.wrong.push(Object.assign(a,{wrong:s,isNew:o&&!!Z}))}}};function Br({files:t,subsystems:e,groups:n,roles:i}){
return t.path.map((r,s)=>({path:r,subsystem:e[t.subsystem[s]],group:n[t.group[s]],role:i[t.role[s]],part:void 0,shelf:t.shelf[s],height:t.height[s],users:t.users[s],commits:t.commits[s],rank:1/0,special:void 0,
imports:[],importers:[]}))}function Qe(t){return Float64Array.from(t.map(e=>e.height)).sort()[t.length>>1]??0}function _t(t){return t.wrong!==void 0}function Wt(t){return t.wrong&&t.wrong+(t.edges.some(
e=>e.isNew)?1e6:0)}function xt(t,e,n){return{from:t,to:e,edges:n,wrong:B(n,i=>+_t(i))}}function Je(t,e){let n=new Set(e.files),i=t.files.flatMap(r=>r.imports.filter(s=>n.has(s.target)));return xt(t,e,
i)}function it(t,e,n){let i=[];for(let o of t.files)for(let a of e==="out"?o.imports:o.importers)i.push(a);let r=I(i,o=>n(e==="out"?o.target:o.source));r.delete(t);let s=[...r].map(([o,a])=>e==="out"?
xt(t,o,a):xt(o,t,a));return E(s,o=>o.edges.length)}var Fr=3;function je(t,e){let n=E(t,a=>a.height),i=new Map(n.map((a,l)=>[a,l])),r=n.length,s=new Float64Array(r*r);for(let{from:a,to:l,edges:c,wrong:u}of e){let[h,f]=[i.get(a),i.get(l)];h===void 0||f===
void 0||(s[h*r+f]+=c.length-3*u,s[f*r+h]-=c.length-3*u)}let o=[...n.keys()];for(let a=0;a<Fr*r;a++){let[l,c]=[a%r,o.indexOf(a%r)];o.splice(c,1);let u=[0];for(let f of o)u.push(u.at(-1)-s[l*r+f]);let h=u.
reduce((f,m,d)=>m>u[f]?d:f,c);o.splice(h,0,l)}return o.map(a=>n[a])}function Kn(t,e,n){let i=new Map(t.map((u,h)=>[u,h])),s=e.filter(u=>i.has(u.from)&&i.has(u.to)).map(u=>[i.get(u.from),i.get(u.to)].sort(
(h,f)=>h-f)),o=t.map(()=>0);for(let[u,h]of s.sort((f,m)=>f[0]-m[0]))o[h]=Math.max(o[h],o[u]+1);let a=Math.max(...o)+1,l=E(t,u=>-o[i.get(u)]);return[...I(l,u=>Math.floor(o[i.get(u)]*Math.min(1,n/a))).values()]}var Dr=3,Pr=6;function Un(t,e){let{flat:n,shelves:i,parts:r}=t.data,s=t.files.filter(h=>h.part),o=n?Zn(t,s):t.parts,a=I(o.keys(),h=>n?o[h].files[0].shelf:r[h]),l=i.flatMap((h,f)=>{let m=a.get(f)?.map(
d=>o[d]);return m?[{...h,kind:"layer",things:m}]:[]}),c=s.filter(h=>h.special&&!n),u=E(c,h=>h.importers.length).map(h=>t.thingOf(h));return jn(void 0,[...Kt(l,o,Yt(e,o.length>1.15*e.things?.6:1.15)),...Kt(
[{label:"Used all over",kind:"apart",things:u}],u,Yt(e,.095))])}function tn(t,e,n){let i=e.members??Zn(t,e.files),r=e.members?[{label:e.label,kind:"group",things:i}]:Hr(i,Math.min(Pr,n.things/8)),s=e.
members?[]:t.testsOf(e).map(c=>t.thingOf(c)),[o,a]=Vr(e),l=(c,u)=>Kt([{label:c,kind:"outside",things:u}],u,Yt(n,.1));return jn(e,[...l("Subsystems above",o),...Kt(r,i,Yt(n,e.members?1.5:1)),...l("Subs\
ystems below",a),...Kt([{label:"Its tests",kind:"tests",things:s}],s,Yt(n,.06))])}function Q(t,e){return e===t.opened?void 0:t.things.get(e.id)??t.owners.get(e.files[0])}function de(t,e,n){return n.kind===
"file"&&(e.kind==="layer"||e.kind==="group")?n.files[0].path.slice(t.folder.length):n.label}function Yt(t,e){return{...t,things:Math.round(t.things*e)}}function Zn(t,e){return E(e,i=>i.importers.length+
i.imports.length+(i.special||i.imports.some(_t)?100:0)).map(i=>t.thingOf(i))}function Hr(t,e){let n=I(t,c=>c.files[0].group),i=E(n.keys(),c=>n.get(c).length).filter(c=>n.get(c).length>2).slice(0,n.size>
1?e:0),s=[...I(t,({files:c})=>i.includes(c[0].group)?`Group: ${c[0].group.replace(`${c[0].subsystem}: `,"")}`:i.length?"Other files":"Files")].map(([c,u])=>({label:c,kind:"group",things:u})),o=new Map(
s.map(c=>[Qn(c,c.things),c])),a=Jn([...o.keys()]),l=[...o.keys()].flatMap(c=>it(c,"out",u=>a.get(u)));return je([...o.keys()],l).map(c=>o.get(c))}function Vr(t){let e=new Set(t.files),n=a=>e.has(a)?void 0:
a.part,i=[...it(t,"out",n),...it(t,"in",n)],r=I(i,a=>a.from===t?a.to:a.from),s=[[],[]],o=a=>a.edges.length+5*a.wrong;for(let[a,l]of E(r,([,c])=>B(c,o))){let c=B(l,f=>(f.from===t?1:-1)*(f.edges.length-
3*f.wrong)),u=a.files.filter(f=>!e.has(f)),h={...a,id:`rest:${a.id}`,label:`the rest of ${a.label}`,files:u};s[+(c>0)].push(u.length<a.files.length?h:a)}return s}function Kt(t,e,n){let i=Math.floor(n.
things/t.length/2),r=new Set(t.flatMap(s=>s.things.slice(0,i)));for(let s of e)r.size<n.things&&r.add(s);return t.filter(s=>s.things.length).map(s=>{let o=I(s.things,l=>r.has(l)||n.pinned.has(l.id)),a=o.
get(!1)??[];return a.length<Dr?s:{...s,things:[...o.get(!0)??[],Qn(s,a)]}})}function Qn(t,e){let n=e.flatMap(o=>o.files),i=`fold:${t.kind}:${t.label}:${t.level??""}`,r=e[0].kind==="file"?"":Gt(n).split(
"/").slice(1).at(-2),s=r?`${R(e.length)} more in ${r}/`:O(e.length,e[0].kind==="file"?"more file":"more subsystem");return{id:i,kind:"fold",label:s,files:n,height:Qe(n),members:e}}function Jn(t){let e=new Map;
for(let n of t)for(let i of n.files)e.set(i,n);return e}function jn(t,e){let n=(...c)=>e.filter(u=>c.includes(u.kind)).flatMap(u=>u.things),i=Jn(n("layer","group","outside","tests")),[r,s]=[n("layer",
"group"),new Set(n("outside"))],o=c=>s.has(i.get(c))?i.get(c):void 0,a=r.flatMap(c=>[...it(c,"out",u=>u.part?i.get(u):void 0),...s.size?it(c,"in",o):[]]);for(let c of e)(c.kind==="layer"||c.kind==="gr\
oup")&&(c.things=je(c.things,a));let l=new Map(e.flatMap(c=>c.things.map(u=>[u.id,u])));return{opened:t,rows:e,things:l,owners:i,links:a,folder:Gt(r.flatMap(c=>c.files))}}var qr=16,Gr=24,Xr=6,Wr=22,ti=250,en=10;function P(t){return"edges"in t}function ei(t,e){let{links:n}=t,[i,r]=ii(n);if(e==="wrong")return i.slice(0,ti);if(e==="all"||n.length<=qr)return[...i,...r].slice(
0,ti).reverse();let s=new Set(t.rows.flatMap(c=>c.kind==="outside"?c.things:[])),o=E(i,c=>Wt(c)*(s.has(c.from)?.01:1)),a=r.filter(c=>!s.has(c.from)&&!s.has(c.to)),l=Math.min(Wr,Math.ceil(t.things.size*
.55));return[...Yr(t,t.things.size>Gr?a:r,l),...o.slice(0,Xr)]}function ni(t,e){if(P(e)){let[s,o]=[Q(t,e.from),Q(t,e.to)],a=s&&o&&s!==o?[xt(s,o,e.edges)]:[];return{all:a,drawn:a}}let n=Q(t,e);if(!n)return{
all:[],drawn:[]};let i=["in","out"].map(s=>it(e,s,o=>t.owners.get(o)).map(o=>s==="in"?{...o,to:n}:{...o,from:n}).filter(o=>o.from!==o.to&&o.from.id!==o.to.id)),r=i.flatMap(s=>{let[o,a]=ii(s),l=o.slice(
0,Math.max(en/2,en-a.length));return[...a.slice(0,en-l.length),...l]});return{all:i.flat(),drawn:E(r,s=>-s.wrong)}}function ii(t){let e=E(t,n=>Wt(n)||n.edges.length);return[e.filter(n=>n.wrong),e.filter(
n=>!n.wrong)]}function Yr({rows:t},e,n){let i=new Map(t.flatMap((a,l)=>a.things.map(c=>[c,{row:a,at:l}]))),r=({from:a,to:l,edges:c})=>{let[u,h]=[i.get(a),i.get(l)];return Math.sqrt(B(c,m=>m.target.special?
.3:1))*(l.members?.2:1)/(h.at-u.at||5)**.3},s=[],o=e.filter(a=>i.get(a.from).at<=i.get(a.to).at);for(let a of E(o,r)){let l=s.filter(h=>h.from===a.from),c=s.filter(h=>h.to===a.to),u=l.some(h=>c.some(f=>h.
to===f.from));if(l.length<2&&c.length<3&&!u&&s.push(a)===n)break}return s}function y(t,e={},...n){return oi(document.createElement(t),e,n)}function v(t,e={},...n){return oi(document.createElementNS("http://www.w3.org/2000/svg",t),e,n)}function q(t,...e){t.replaceChildren(),
nn(t,e)}function oi(t,e,n){for(let i in e){let r=e[i];r!==void 0&&(typeof r=="function"?t.addEventListener(i,r):i.startsWith("--")?t.style.setProperty(i,String(r)):t.setAttribute(i,String(r)))}return nn(
t,n),t}function nn(t,e){if(Array.isArray(e))for(let n of e)nn(t,n);else e&&t.append(typeof e=="string"?ut(e):e)}var ri=document.createElement("canvas").getContext("2d"),si="";function yt(t,e){return e!==
si&&(ri.font=`${si=e} system-ui, sans-serif`),ri.measureText(ut(t)).width}function ht(t,e,n){let i=[...t],r=t;for(let s=Math.min(i.length,80);s>3&&yt(r,e)>n;s--){let o=Math.floor(s*.3);r=`${i.slice(0,
o).join("")}\u2026${i.slice(o-s+1).join("")}`}return r}var G=12,zt="600 11.5px",Kr="600 12.5px",Ur="400 12px",ai="400 10.5px",li=34,Ut=16,Zr=70,Qr=24,rn=11,sn=6,Jr=80;function ci(t,e,n){let i=e-2*li,r=Math.max(...[...t.things.values()].map(l=>l.members?1:
l.files.length)),s={boxes:new Map,lines:[],bands:[],width:e,height:0},o=Math.max(1,Math.floor(n/Jr/t.rows.length)),a=new Map;for(let l of t.rows){let c=new Map(l.things.map(m=>[m,jr(t,l,m,r,i)])),u=l.
kind==="layer"||l.kind==="group",h=Math.max(o,l.kind==="group"?Math.round(Math.sqrt(c.size)*.6):1),f=(u?Kn(l.things,t.links,h):[l.things]).flatMap(m=>ts(m.map(d=>c.get(d)),i)).map(m=>({boxes:m,top:0,bottom:0}));
for(let[m,d]of c)s.boxes.set(m,d);a.set(l,f),s.lines.push(...f)}return ns(s,t),es(s,a,n),s}function on({kind:t,label:e}){return t==="layer"?`${e} layer`:e}function rt(t){return[t.x+t.width/2,t.y+t.height/
2]}function jr(t,e,n,i,r){let s=n.kind==="file",o=n.files[0],a=O(n.files.length,"file");s?a=e.kind==="layer"&&o.part.files.length<t.owners.size?`in ${o.subsystem}`:"":(n.members?.[0].kind==="file"||e.
kind==="outside")&&(a="");let l=s?Ur:Kr,c=s&&o.special?30:20,u=Math.min(r-c,240),h=de(t,e,n),m=s&&h.includes("/")&&yt(h,l)>u?`\u2026${h.slice(h.lastIndexOf("/"))}`:h,[d,_]=[ht(m,l,u),ht(a,ai,u)],M=a&&
!s?Math.min(1,Math.sqrt(n.files.length/Math.max(i,12))):0,w=Math.max(yt(d,l),yt(_,ai))+c,A=Math.ceil(Math.max(w,Math.min(190,r/3.5)*M)),N=a?Math.round(Math.max(36,20+Math.min(44,r/16,320/t.rows.length)*
M)):26;return{thing:n,row:e,title:d,caption:_,x:0,y:0,width:A,height:N,line:0}}function ts(t,e){let n=s=>{let o=[],a=1/0;for(let l of t)a+l.width>s&&([a]=[0,o.push([])]),o.at(-1).push(l),a+=l.width+Ut;
return o},i=n(e).length,r=e;for(;i>1&&r>Ut&&n(r-Ut).length===i;)r-=Ut;return n(r)}function es(t,e,n){let i=u=>Math.max(...u.boxes.map(h=>h.height)),r=([u])=>{let h=G+24+yt(on(u),zt);return e.get(u)[0].
boxes[0].x>h?rn:Qr},s=an([...e.keys()]),o=B(t.lines,i)+B(s,r)+s.length*(rn+sn-26)+26+2*G,a=V((n-o)/t.lines.length,26,52),l=(a-26)/2,c=G;for(let u of s){let h={rows:[],top:c,bottom:0};c+=r(u)+l;for(let f of u){
let m=c-a/2;for(let d of e.get(f)){[d.top,d.bottom]=[c,c+i(d)];for(let _ of d.boxes)_.y=Math.round((d.top+d.bottom-_.height)/2);c=d.bottom+(f.kind==="apart"||f.kind==="tests"?8:a)}h.rows.push({row:f,top:m,
bottom:e.get(f).at(-1).bottom+a/2})}h.bottom=e.get(u.at(-1)).at(-1).bottom+rn+l,t.bands.push(h),c=h.bottom+sn}t.height=c-sn+G,t.lines.forEach((u,h)=>u.boxes.forEach(f=>f.line=h))}function an(t){let e=0,
n=i=>t[i].label!==t[i-1]?.label||t[i].kind!==t[i-1]?.kind;return[...I(t.keys(),i=>e+=+n(i)).values()].map(i=>i.map(r=>t[r]))}function ns({boxes:t,lines:e,width:n},i){let r=l=>{let c=B(l.boxes,f=>f.width),
u=V((n-2*li-c)/l.boxes.length,Ut,Zr),h=(n-c-u*(l.boxes.length-1))/2;for(let f of l.boxes)[f.x,h]=[Math.round(h),h+f.width+u]},s=i.links.flatMap(({from:l,to:c,edges:u})=>[{thing:l,other:t.get(c),weight:u.
length},{thing:c,other:t.get(l),weight:u.length}]),o=I(s,l=>l.thing),a=l=>{let c=o.get(l.thing);return l.thing.members||!c?l.thing.members?2*n:n+l.x/n:B(c,u=>u.weight*rt(u.other)[0])/B(c,u=>u.weight)};
e.forEach(r);for(let l of[...e,...e.toReversed(),...e])l.boxes=E(l.boxes,c=>-a(c)),r(l)}var Zt=7,ui=4,is=60;function hi(t,e){let n=e.map(i=>rs(t,i));for(let i of I(n.flatMap(r=>r.stops),r=>r.lane).values())as(i);return n.map(({link:i,stops:r,isHeadUp:s,bow:o})=>{let a=r.at(-1),l=[a.x,a.enter];
return a.enter=a.leave=a.enter+(s?Zt:-Zt),{link:i,path:ls(r,o),tip:l,isHeadUp:s}})}function rs(t,e){let[n,i]=[t.boxes.get(e.from),t.boxes.get(e.to)],r=Math.sign(i.line-n.line),s=rt(i)[0];if(!r){let[d,
_]=[t.lines[n.line],e.wrong>0],M=[ge(n,_,s),ge(i,_,rt(n)[0])];return{link:e,stops:M,isHeadUp:!_,bow:_?d.top-24:d.bottom+24}}let o=[];for(let d=n.line+r;d!==i.line;d+=r)o.push(t.lines[d]);let a=o.map(d=>ss(
d,t.width)),[l,c]=[ln(n),ln(i)],u=os([[l],...a,[c]],rt(n)[0],s),h=o.map(({top:d,bottom:_},M)=>{let w=u[M+1],A=a[M].find(L=>w<=L.high),[N,$]=r>0?[d+5,_-5]:[_-5,d+5];return{...A,x:w,enter:N,leave:$,lane:`${d}\
 ${A.low}`,leaning:u[0]+s}}),[f,m]=[ge(n,r<0,u[1],u[0]),ge(i,r>0,u.at(-2),u.at(-1))];return{link:e,stops:[f,...h,m],isHeadUp:r<0,bow:void 0}}function ln(t){let e=Math.max(t.width/2-24,8);return{low:rt(
t)[0]-e,high:rt(t)[0]+e}}function ge(t,e,n,i=n){let[r,s]=[e?t.y:t.y+t.height,ln(t)],o=`${t.thing.id} ${e}`;return{...s,x:V(i,s.low,s.high),enter:r,leave:r,lane:o,leaning:n}}function ss({boxes:t},e){return[
...t,void 0].map((n,i)=>{let r=t[i-1];return{low:(r?r.x+r.width:G+8)+ui,high:(n?.x??e-G)-ui}})}function os(t,e,n){let i=[e,n],r=({low:h,high:f},m)=>{let d=Math.min(8,(f-h)/2);return Math.round(V(m,h+d,
f-d))},s=(h,f)=>E(h.map(m=>r(m,f)),m=>-Math.abs(m-f)).slice(0,3),o=[...new Set(t.flatMap(h=>i.flatMap(f=>s(h,f))))],a=(h,f)=>h.cost+(f===h.x?0:is+Math.abs(f-h.x)+(f-h.x)**2/300),l=[];for(let h of t)l=
o.filter(m=>h.some(({low:d,high:_})=>d<=m&&m<=_)).map(m=>{let d=qt(l,_=>a(_,m));return{x:m,before:d,cost:d?a(d,m):Math.abs(m-e)/2}});let c=[],u=qt(l,h=>h.cost+Math.abs(h.x-n)/2);for(;u;u=u.before)c.unshift(
u.x);return c}function as(t){let e=E(t,l=>-l.x-l.leaning/1e3),{low:n,high:i,enter:r,leave:s}=e[0],o=Math.min(r===s?11:5,(i-n)/Math.max(1,e.length-1)),a=n;for(let l of e)a=(l.x=Math.max(l.x,a))+o;a=i;for(let l of e.
reverse())a=(l.x=Math.min(l.x,a))-o}function ls(t,e){let n=t.slice(1).map((i,r)=>{let s=t[r],o=e??(s.leave+i.enter)/2;return`C${s.x} ${o} ${i.x} ${o} ${i.x} ${i.enter}V${i.leave}`});return`M${t[0].x} ${t[0].
leave}${n.join("")}`}function ye(t,e,n){let i=(s,o=0)=>v("rect",{class:"outline",x:o,y:o,width:e,height:n,rx:s}),r=Math.min(10,n/2.5);switch(t){case"subsystem":return[i(Math.min(7,n/4))];case"file":return[i(2)];case"fold":
return[i(5,n>20?4:2),i(5)];case"library":return[i(n/2)];case"omnipresent":{let s=`M0 ${n/2}L${r} 0H${e-r}L${e} ${n/2}L${e-r} ${n}H${r}z`;return[v("path",{class:"outline",d:s})]}}}function ve(t,e,n){return`\
M${t} ${e+n}v${-n*.64}l${n/2} ${-n*.36}l${n/2} ${n*.36}V${e+n}z`}function vt(t,{from:e,to:n,edges:i,wrong:r}){let s=r?`, ${r<i.length?`${R(r)} `:""}${t.data.term}`:"";return`${e.label} \u2192 ${n.label}: ${O(i.length,"import")}${s}`}function Mt(t,e,n){let i=[...new Set(
t.data.shelves.map(o=>o.label))],r=t.data.parts[t.parts.indexOf(n.opened?.files[0].part)],s=e.kind==="layer"?e.label:t.data.shelves[r??-1]?.label;return i.length>1&&s?295-130*i.indexOf(s)/(i.length-1):
235}var cs=100;function fi(t,e,n,i,r){if(!n.length)return;let s=y("ul"),o=y("button",{class:"more",click:()=>a(s.childElementCount+cs,!0)}),a=(l,c)=>{let u=n.slice(s.childElementCount,l).map(h=>y("li",{},
r(h)));s.append(...u),t.set(e,l),o.textContent=`${R(n.length-s.childElementCount)} more\u2026`,o.hidden=l>=n.length,c&&u[0]?.querySelector("button")?.focus()};return a(t.get(e)??(n.length>i+1?i:i+1),!1),
y("section",{},y("h3",{},e),s,o)}function Qt(t,e,n){let i=[y("span",{class:"name"},t),y("span",{class:"note"},e)];return y("button",{class:"entry",click:n},i)}function Jt(t,e=""){let n=pe(t);return y(
"span",{class:"path",title:t},n&&y("span",{class:"folder"},y("bdi",{},n)),y("span",{class:"base"},t.slice(n.length),e))}function pi(t){return t>0&&y("span",{class:"wrong-count"},`\u25B2${R(t)}`)}function wt(...t){
return v("svg",{class:"icon",viewBox:"-2 -2 30 18","aria-hidden":!0},t)}function jt(t){return wt(v("g",{class:`box ${t} ${t==="fold"?"":"in-apart"}`},ye(t,24,13)))}function Rt(t){let[e,n]=[v("path",{class:"\
shaft",d:"M0 7H19"}),v("path",{class:"head",d:"M26 7l-8 3.5v-7z"})];return wt(v("g",{class:`arrow ${t}`,"stroke-width":1.8},e,n))}var us=[1,.94,.88,.82,.76],hs=14,mi=.9,fs=220,we=class{constructor(e,n){this.viewport=e;this.actions=n}viewport;actions;model;scene;layout;marks;arrows=v("g");elements=new Map;hoverTimer=0;isPreviewing=!1;draw(e,n,i){
let[r,s]=this.viewport.size,o=h=>this.layout=ci(n,r/h,s/h),a=[...n.things.size<=hs&&r>700?[1.25]:[],...us].find(h=>o(h).height*h<=s+G)??mi;[this.model,this.scene]=[e,n],a===mi&&o(a);let l=I(e.wrong,h=>n.
owners.get(h.source)),c=({thing:h,row:f})=>f.kind==="outside"?0:l.get(h)?.length??0;this.elements.clear();let u=v("g",{class:"diagram"},this.layout.bands.map(h=>this.band(h)),this.arrows,this.layout.bands.
map(h=>this.bandLabel(h)),[...this.layout.boxes.values()].map(h=>this.box(h,c(h))));q(this.viewport.element,u),this.viewport.onMove=h=>u.setAttribute("transform",h.toString()),this.viewport.hold(this.
layout.width,this.layout.height,i?a:void 0)}mark(e){return clearTimeout(this.hoverTimer),[this.marks,this.isPreviewing]=[e,!1],this.light(e.selection)}scrollTo(e){let n=this.boxOf(e);n&&this.viewport.
reveal(n)}step(e,n,i){let{lines:r}=this.layout,s=e&&this.boxOf(e);if(!s)return r[0]?.boxes[0]?.thing;if(i){let a=l=>Math.abs(rt(l)[0]-rt(s)[0]);return qt(r[s.line+i]?.boxes??[],a)?.thing}let o=r.flatMap(
a=>a.boxes);return o[o.indexOf(s)+n]?.thing}boxOf(e){return this.layout.boxes.get(Q(this.scene,P(e)?e.from:e))}light(e){let{scene:n,marks:i}=this,r=e&&!P(e)?Q(n,e):void 0,s=e&&ni(n,e),o=!!(r||s?.all.length),
a=o?s.drawn:ei(n,i.density),l=new Set(s?.all.flatMap(M=>[M.from,M.to])),c=i.active&&n.owners.get(i.active),u=o&&e!==(i.active&&this.model.thingOf(i.active));for(let[M,w]of this.elements)w.classList.toggle(
"selected",M===r),w.classList.toggle("faded",u&&M!==r&&!l.has(M)),w.classList.toggle("active",M===c);let h=M=>o?M.to===r?"lit in":"lit out":"";q(this.arrows,hi(this.layout,a).map(M=>this.arrow(M,h(M.link))));
let f=o?s.all.length:n.links.length,m=a.length<f&&`${R(a.length)} of ${O(f,"arrow")} drawn. `;if(!r)return m&&[m,"Select a box to see its own."];let d=ht(e.label,zt,170);return[[y("b",{},d),Rt("out"),
"imports",Rt("in"),"is imported by"],m&&` \xB7 ${m}`]}hover(e){clearTimeout(this.hoverTimer),!(this.marks.selection||!e&&!this.isPreviewing)&&(this.hoverTimer=setTimeout(()=>{this.isPreviewing=!!e,this.
light(e)},fs))}band({rows:e,top:n,bottom:i}){let[r,s]=[e[0].row,this.layout.width-2*G];return v("g",{class:`band ${r.kind}`,"--hue":Mt(this.model,r,this.scene)},v("rect",{x:G,y:n,width:s,height:i-n,rx:10}),
e.map(({row:o,top:a,bottom:l},c)=>[c>0&&v("path",{d:`M${G} ${a}h${s}`}),!!o.level&&v("text",{class:"level",x:G+11,y:(a+l)/2+4},String(o.level),v("title",{},`Level ${o.level}`))]))}bandLabel({rows:e,top:n}){
let{row:i}=e[0],r=ht(on(i),zt,this.layout.width-60),s=Mt(this.model,i,this.scene);return v("text",{class:`band-label ${i.kind}`,"--hue":s,x:G+10,y:n+16},r)}box({thing:e,row:n,title:i,caption:r,x:s,y:o,
width:a,height:l},c){let u=e.kind==="file"&&e.files[0].special||e.kind,h=e.kind==="file"?e.files[0].path:e.label,f=`\u25B2${R(c)}`,m=10+6*f.length,d=v("g",{class:`box ${u} in-${n.kind} ${this.model.heat.
classOf(e)}`,"data-name":h,"--hue":Mt(this.model,n,this.scene),transform:`translate(${s} ${o})`,role:"button",click:()=>this.actions.select(e),dblclick:()=>this.actions.open(e),mouseenter:()=>this.hover(
e),mouseleave:()=>this.hover(void 0)},v("title",{},h,c>0&&`, with ${O(c,`${this.model.data.term} import`)}`,this.model.data.since&&` (${Xn(e)})`),ye(u,a,l),v("text",{class:"title",x:a/2,y:l/2+(r?-2:4)},
i),r&&v("text",{class:"caption",x:a/2,y:l/2+11},r),c>0&&v("g",{class:"badge",transform:`translate(${a-m+6} -10)`},v("rect",{width:m,height:14,rx:7}),v("text",{x:m/2,y:10.5},f)),v("circle",{class:"here",
cx:1,cy:1,r:5}));return this.elements.set(e,d),d}arrow({link:e,path:n,tip:[i,r],isHeadUp:s},o){let a=Math.min(2.4,(e.wrong?1.5:1.1)+Math.log2(e.wrong||e.edges.length)*.18),[l,c]=[2.6+a/2,s?Zt+1:-Zt-1];
return v("g",{class:`arrow ${e.wrong?"wrong":""} ${o}`,"data-from":e.from.label,"data-to":e.to.label,click:()=>this.actions.select(e)},v("title",{},vt(this.model,e)),v("path",{class:"reach",d:n}),v("p\
ath",{class:"shaft",d:n,"stroke-width":a}),v("path",{class:"head",d:`M${i} ${r}l${l} ${c}h${-2*l}z`}))}};var be=class{model;scenes=[];selection;room=0;pinned=new Set;constructor(e){this.model=new Xt(e)}get scene(){return this.scenes.at(-1)}resize(e){e!==this.room&&(this.room=e,this.rebuild(0))}load(e){this.
model=new Xt(e),this.rebuild(0)}select(e){this.selection=e&&P(e)?Je(e.from,e.to):e}open(e){let n=this.model.thing(e.id.replace(/^rest:/,""))??e;n.members||(this.scenes.length=1),this.scenes.push(tn(this.
model,n,this.space())),this.selection=void 0}leaveTo(e){this.selection=this.scenes[e+1]?.opened,this.scenes.length=e+1}reveal(e){let n=e.kind==="file"&&!this.model.data.flat?this.model.homeOf(e.files[0]):
void 0,i=this.scene.opened?.members?this.scene.things.has(e.id):this.scene.opened===n;!i&&n?this.open(n):i||this.leaveTo(0),this.selection=e,this.unfold(e)}follow(e){if(this.scenes.length>1||this.model.
data.flat)return this.reveal(e);let n=this.model.homeOf(e.files[0]);this.selection=e,n&&this.unfold(n)}unfold(e){Q(this.scene,e)?.members&&(this.pinned.clear(),this.pinned.add(e.id),this.rebuild(this.
scenes.length-1))}space(){return{things:this.room,pinned:this.pinned}}rebuild(e){let n=this.scenes.splice(e).flatMap(r=>r.opened??[]);e||this.scenes.push(Un(this.model,this.space()));for(let r of n){let s=this.
find(r);if(!s)break;this.scenes.push(tn(this.model,s,this.space()))}let{selection:i}=this;if(!i||!P(i))this.selection=i&&this.find(i);else{let[r,s]=[this.find(i.from),this.find(i.to)];this.selection=r&&
s&&Je(r,s)}}find({id:e,kind:n,files:i}){return this.model.thing(e)??this.scene.things.get(e)??(n==="subsystem"?this.model.file(i[0].path)?.part:void 0)}};function di(t,e,n){let i=t.data.checked?"that archline check reports":"that go against the layers",r=n?ps(i):ms(e,i);return y("section",{class:"legend"},y("h3",{},"How to read it"),r.map(s=>s&&y("p",{},
s[0],y("span",{},s[1]))))}function ps(t){return[[wt(v("path",{class:"cell shade-2",d:"M5 -1h16v16h-16z"})),"Imports from the row to the column"],[wt(v("path",{class:"cell wrong",d:ve(5,-1,16)})),`Impo\
rts ${t}`],[void 0,"A blue cell left of the diagonal goes up, but is let pass: an import of types, say, or one through a package's entry file."]]}function ms(t,e){let n=[...t.things.values()],i=s=>n.some(
o=>o.kind==="file"&&o.files[0].special===s);return[!t.opened&&n.some(s=>s.kind==="subsystem")&&[jt("subsystem"),"A subsystem, sized by its files. Double-click to open it."],[Rt(""),"Imports. Code buil\
ds on what is below it."],t.rows.some(s=>s.level)&&[wt(v("text",{class:"level",x:13,y:11},"1")),"A level, counted from the bottom"],t.links.some(s=>s.wrong)&&[Rt("wrong"),`Imports ${e}. \u25B2 counts those\
 from a box.`],i("omnipresent")&&[jt("omnipresent"),"Omnipresent: tied to much of the project"],i("library")&&[jt("library"),"Library: much used, and uses nothing"],n.some(s=>s.members)&&[jt("fold"),"\
More than there is room for. It opens too."],!!Z&&[wt(v("circle",{class:"here shown",cx:13,cy:7,r:5})),"The file in the editor"]]}function gi({data:t,heat:e},n){if(!t.since)return t.noHistory;let i=r=>wt(
v("rect",{class:`swatch ${r}`,width:26,height:14,rx:2}));return[y("span",{},`Commits to ${n?"a row":"a box"}\u2019s most changed file, since ${t.since}`),y("span",{class:"scale"},e.scale().map(([r,s])=>y(
"span",{},i(r),s)))]}function yi(){return y("p",{class:"shortcuts"},[["\u2190 \u2191 \u2192 \u2193","move"],["Enter","open"],["Esc","back"],["/","search"],["M","matrix"],["C","changes"],["+ \u2212 0",
"zoom"]].map(([e,n])=>y("span",{},y("kbd",{},e),` ${n}`)))}var cn="http://www.w3.org/1999/xhtml",vi={svg:"http://www.w3.org/2000/svg",xhtml:cn,xlink:"http://www.w3.org/1999/xlink",xml:"http://www.w3.org/XML/1998/namespace",xmlns:"http://www.w3.org/2000/xmlns/"};
function te(t){var e=t+="",n=e.indexOf(":");return n>=0&&(e=t.slice(0,n))!=="xmlns"&&(t=t.slice(n+1)),vi.hasOwnProperty(e)?{space:vi[e],local:t}:t}function ds(t){return function(){var e=this.ownerDocument,
n=this.namespaceURI;return n===cn&&e.documentElement.namespaceURI===cn?e.createElement(t):e.createElementNS(n,t)}}function gs(t){return function(){return this.ownerDocument.createElementNS(t.space,t.local)}}
function wi(t){var e=te(t);return(e.local?gs:ds)(e)}function ys(){}function _e(t){return t==null?ys:function(){return this.querySelector(t)}}function vs(t){typeof t!="function"&&(t=_e(t));for(var e=this.
_groups,n=e.length,i=new Array(n),r=0;r<n;++r)for(var s=e[r],o=s.length,a=i[r]=new Array(o),l,c,u=0;u<o;++u)(l=s[u])&&(c=t.call(l,l.__data__,u,s))&&("__data__"in l&&(c.__data__=l.__data__),a[u]=c);return new Y(
i,this._parents)}function ws(t){return t==null?[]:Array.isArray(t)?t:Array.from(t)}function bs(){return[]}function hn(t){return t==null?bs:function(){return this.querySelectorAll(t)}}function xs(t){return function(){
return ws(t.apply(this,arguments))}}function _s(t){typeof t=="function"?t=xs(t):t=hn(t);for(var e=this._groups,n=e.length,i=[],r=[],s=0;s<n;++s)for(var o=e[s],a=o.length,l,c=0;c<a;++c)(l=o[c])&&(i.push(
t.call(l,l.__data__,c,o)),r.push(l));return new Y(i,r)}function fn(t){return function(){return this.matches(t)}}function bi(t){return function(e){return e.matches(t)}}var Ms=Array.prototype.find;function ks(t){
return function(){return Ms.call(this.children,t)}}function Ss(){return this.firstElementChild}function Ts(t){return this.select(t==null?Ss:ks(typeof t=="function"?t:bi(t)))}var $s=Array.prototype.filter;
function Es(){return Array.from(this.children)}function Os(t){return function(){return $s.call(this.children,t)}}function Cs(t){return this.selectAll(t==null?Es:Os(typeof t=="function"?t:bi(t)))}function As(t){
typeof t!="function"&&(t=fn(t));for(var e=this._groups,n=e.length,i=new Array(n),r=0;r<n;++r)for(var s=e[r],o=s.length,a=i[r]=[],l,c=0;c<o;++c)(l=s[c])&&t.call(l,l.__data__,c,s)&&a.push(l);return new Y(
i,this._parents)}function xi(t){return new Array(t.length)}function Ls(){return new Y(this._enter||this._groups.map(xi),this._parents)}function xe(t,e){this.ownerDocument=t.ownerDocument,this.namespaceURI=
t.namespaceURI,this._next=null,this._parent=t,this.__data__=e}xe.prototype={constructor:xe,appendChild:function(t){return this._parent.insertBefore(t,this._next)},insertBefore:function(t,e){return this.
_parent.insertBefore(t,e)},querySelector:function(t){return this._parent.querySelector(t)},querySelectorAll:function(t){return this._parent.querySelectorAll(t)}};function Is(t){return function(){return t}}
function Ns(t,e,n,i,r,s){for(var o=0,a,l=e.length,c=s.length;o<c;++o)(a=e[o])?(a.__data__=s[o],i[o]=a):n[o]=new xe(t,s[o]);for(;o<l;++o)(a=e[o])&&(r[o]=a)}function zs(t,e,n,i,r,s,o){var a,l,c=new Map,
u=e.length,h=s.length,f=new Array(u),m;for(a=0;a<u;++a)(l=e[a])&&(f[a]=m=o.call(l,l.__data__,a,e)+"",c.has(m)?r[a]=l:c.set(m,l));for(a=0;a<h;++a)m=o.call(t,s[a],a,s)+"",(l=c.get(m))?(i[a]=l,l.__data__=
s[a],c.delete(m)):n[a]=new xe(t,s[a]);for(a=0;a<u;++a)(l=e[a])&&c.get(f[a])===l&&(r[a]=l)}function Rs(t){return t.__data__}function Bs(t,e){if(!arguments.length)return Array.from(this,Rs);var n=e?zs:Ns,
i=this._parents,r=this._groups;typeof t!="function"&&(t=Is(t));for(var s=r.length,o=new Array(s),a=new Array(s),l=new Array(s),c=0;c<s;++c){var u=i[c],h=r[c],f=h.length,m=Fs(t.call(u,u&&u.__data__,c,i)),
d=m.length,_=a[c]=new Array(d),M=o[c]=new Array(d),w=l[c]=new Array(f);n(u,h,_,M,w,m,e);for(var A=0,N=0,$,L;A<d;++A)if($=_[A]){for(A>=N&&(N=A+1);!(L=M[N])&&++N<d;);$._next=L||null}}return o=new Y(o,i),
o._enter=a,o._exit=l,o}function Fs(t){return typeof t=="object"&&"length"in t?t:Array.from(t)}function Ds(){return new Y(this._exit||this._groups.map(xi),this._parents)}function Ps(t,e,n){var i=this.enter(),
r=this,s=this.exit();return typeof t=="function"?(i=t(i),i&&(i=i.selection())):i=i.append(t+""),e!=null&&(r=e(r),r&&(r=r.selection())),n==null?s.remove():n(s),i&&r?i.merge(r).order():r}function Hs(t){
for(var e=t.selection?t.selection():t,n=this._groups,i=e._groups,r=n.length,s=i.length,o=Math.min(r,s),a=new Array(r),l=0;l<o;++l)for(var c=n[l],u=i[l],h=c.length,f=a[l]=new Array(h),m,d=0;d<h;++d)(m=
c[d]||u[d])&&(f[d]=m);for(;l<r;++l)a[l]=n[l];return new Y(a,this._parents)}function Vs(){for(var t=this._groups,e=-1,n=t.length;++e<n;)for(var i=t[e],r=i.length-1,s=i[r],o;--r>=0;)(o=i[r])&&(s&&o.compareDocumentPosition(
s)^4&&s.parentNode.insertBefore(o,s),s=o);return this}function qs(t){t||(t=Gs);function e(h,f){return h&&f?t(h.__data__,f.__data__):!h-!f}for(var n=this._groups,i=n.length,r=new Array(i),s=0;s<i;++s){
for(var o=n[s],a=o.length,l=r[s]=new Array(a),c,u=0;u<a;++u)(c=o[u])&&(l[u]=c);l.sort(e)}return new Y(r,this._parents).order()}function Gs(t,e){return t<e?-1:t>e?1:t>=e?0:NaN}function Xs(){var t=arguments[0];
return arguments[0]=this,t.apply(null,arguments),this}function Ws(){return Array.from(this)}function Ys(){for(var t=this._groups,e=0,n=t.length;e<n;++e)for(var i=t[e],r=0,s=i.length;r<s;++r){var o=i[r];
if(o)return o}return null}function Ks(){let t=0;for(let e of this)++t;return t}function Us(){return!this.node()}function Zs(t){for(var e=this._groups,n=0,i=e.length;n<i;++n)for(var r=e[n],s=0,o=r.length,
a;s<o;++s)(a=r[s])&&t.call(a,a.__data__,s,r);return this}function Qs(t){return function(){this.removeAttribute(t)}}function Js(t){return function(){this.removeAttributeNS(t.space,t.local)}}function js(t,e){
return function(){this.setAttribute(t,e)}}function to(t,e){return function(){this.setAttributeNS(t.space,t.local,e)}}function eo(t,e){return function(){var n=e.apply(this,arguments);n==null?this.removeAttribute(
t):this.setAttribute(t,n)}}function no(t,e){return function(){var n=e.apply(this,arguments);n==null?this.removeAttributeNS(t.space,t.local):this.setAttributeNS(t.space,t.local,n)}}function io(t,e){var n=te(
t);if(arguments.length<2){var i=this.node();return n.local?i.getAttributeNS(n.space,n.local):i.getAttribute(n)}return this.each((e==null?n.local?Js:Qs:typeof e=="function"?n.local?no:eo:n.local?to:js)(
n,e))}function _i(t){return t.ownerDocument&&t.ownerDocument.defaultView||t.document&&t||t.defaultView}function ro(t){return function(){this.style.removeProperty(t)}}function so(t,e,n){return function(){
this.style.setProperty(t,e,n)}}function oo(t,e,n){return function(){var i=e.apply(this,arguments);i==null?this.style.removeProperty(t):this.style.setProperty(t,i,n)}}function ao(t,e,n){return arguments.
length>1?this.each((e==null?ro:typeof e=="function"?oo:so)(t,e,n??"")):kt(this.node(),t)}function kt(t,e){return t.style.getPropertyValue(e)||_i(t).getComputedStyle(t,null).getPropertyValue(e)}function lo(t){
return function(){delete this[t]}}function co(t,e){return function(){this[t]=e}}function uo(t,e){return function(){var n=e.apply(this,arguments);n==null?delete this[t]:this[t]=n}}function ho(t,e){return arguments.
length>1?this.each((e==null?lo:typeof e=="function"?uo:co)(t,e)):this.node()[t]}function Mi(t){return t.trim().split(/^|\s+/)}function pn(t){return t.classList||new ki(t)}function ki(t){this._node=t,this.
_names=Mi(t.getAttribute("class")||"")}ki.prototype={add:function(t){var e=this._names.indexOf(t);e<0&&(this._names.push(t),this._node.setAttribute("class",this._names.join(" ")))},remove:function(t){
var e=this._names.indexOf(t);e>=0&&(this._names.splice(e,1),this._node.setAttribute("class",this._names.join(" ")))},contains:function(t){return this._names.indexOf(t)>=0}};function Si(t,e){for(var n=pn(
t),i=-1,r=e.length;++i<r;)n.add(e[i])}function Ti(t,e){for(var n=pn(t),i=-1,r=e.length;++i<r;)n.remove(e[i])}function fo(t){return function(){Si(this,t)}}function po(t){return function(){Ti(this,t)}}function mo(t,e){
return function(){(e.apply(this,arguments)?Si:Ti)(this,t)}}function go(t,e){var n=Mi(t+"");if(arguments.length<2){for(var i=pn(this.node()),r=-1,s=n.length;++r<s;)if(!i.contains(n[r]))return!1;return!0}
return this.each((typeof e=="function"?mo:e?fo:po)(n,e))}function yo(){this.textContent=""}function vo(t){return function(){this.textContent=t}}function wo(t){return function(){var e=t.apply(this,arguments);
this.textContent=e??""}}function bo(t){return arguments.length?this.each(t==null?yo:(typeof t=="function"?wo:vo)(t)):this.node().textContent}function xo(){this.innerHTML=""}function _o(t){return function(){
this.innerHTML=t}}function Mo(t){return function(){var e=t.apply(this,arguments);this.innerHTML=e??""}}function ko(t){return arguments.length?this.each(t==null?xo:(typeof t=="function"?Mo:_o)(t)):this.
node().innerHTML}function So(){this.nextSibling&&this.parentNode.appendChild(this)}function To(){return this.each(So)}function $o(){this.previousSibling&&this.parentNode.insertBefore(this,this.parentNode.
firstChild)}function Eo(){return this.each($o)}function Oo(t){var e=typeof t=="function"?t:wi(t);return this.select(function(){return this.appendChild(e.apply(this,arguments))})}function Co(){return null}
function Ao(t,e){var n=typeof t=="function"?t:wi(t),i=e==null?Co:typeof e=="function"?e:_e(e);return this.select(function(){return this.insertBefore(n.apply(this,arguments),i.apply(this,arguments)||null)})}
function Lo(){var t=this.parentNode;t&&t.removeChild(this)}function Io(){return this.each(Lo)}function No(){var t=this.cloneNode(!1),e=this.parentNode;return e?e.insertBefore(t,this.nextSibling):t}function zo(){
var t=this.cloneNode(!0),e=this.parentNode;return e?e.insertBefore(t,this.nextSibling):t}function Ro(t){return this.select(t?zo:No)}function Bo(t){return arguments.length?this.property("__data__",t):this.
node().__data__}function Fo(t){return function(e){t.call(this,e,this.__data__)}}function Do(t){return t.trim().split(/^|\s+/).map(function(e){var n="",i=e.indexOf(".");return i>=0&&(n=e.slice(i+1),e=e.
slice(0,i)),{type:e,name:n}})}function Po(t){return function(){var e=this.__on;if(e){for(var n=0,i=-1,r=e.length,s;n<r;++n)s=e[n],(!t.type||s.type===t.type)&&s.name===t.name?this.removeEventListener(s.
type,s.listener,s.options):e[++i]=s;++i?e.length=i:delete this.__on}}}function Ho(t,e,n){return function(){var i=this.__on,r,s=Fo(e);if(i){for(var o=0,a=i.length;o<a;++o)if((r=i[o]).type===t.type&&r.name===
t.name){this.removeEventListener(r.type,r.listener,r.options),this.addEventListener(r.type,r.listener=s,r.options=n),r.value=e;return}}this.addEventListener(t.type,s,n),r={type:t.type,name:t.name,value:e,
listener:s,options:n},i?i.push(r):this.__on=[r]}}function Vo(t,e,n){var i=Do(t+""),r,s=i.length,o;if(arguments.length<2){var a=this.node().__on;if(a){for(var l=0,c=a.length,u;l<c;++l)for(r=0,u=a[l];r<
s;++r)if((o=i[r]).type===u.type&&o.name===u.name)return u.value}return}for(a=e?Ho:Po,r=0;r<s;++r)this.each(a(i[r],e,n));return this}function $i(t,e,n){var i=_i(t),r=i.CustomEvent;typeof r=="function"?
r=new r(e,n):(r=i.document.createEvent("Event"),n?(r.initEvent(e,n.bubbles,n.cancelable),r.detail=n.detail):r.initEvent(e,!1,!1)),t.dispatchEvent(r)}function qo(t,e){return function(){return $i(this,t,
e)}}function Go(t,e){return function(){return $i(this,t,e.apply(this,arguments))}}function Xo(t,e){return this.each((typeof e=="function"?Go:qo)(t,e))}function*Wo(){for(var t=this._groups,e=0,n=t.length;e<
n;++e)for(var i=t[e],r=0,s=i.length,o;r<s;++r)(o=i[r])&&(yield o)}var Ei=[null];function Y(t,e){this._groups=t,this._parents=e}function St(){return new Y([[document.documentElement]],Ei)}function Yo(){
return this}Y.prototype=St.prototype={constructor:Y,select:vs,selectAll:_s,selectChild:Ts,selectChildren:Cs,filter:As,data:Bs,enter:Ls,exit:Ds,join:Ps,merge:Hs,selection:Yo,order:Vs,sort:qs,call:Xs,nodes:Ws,
node:Ys,size:Ks,empty:Us,each:Zs,attr:io,style:ao,property:ho,classed:go,text:bo,html:ko,raise:To,lower:Eo,append:Oo,insert:Ao,remove:Io,clone:Ro,datum:Bo,on:Vo,dispatch:Xo,[Symbol.iterator]:Wo};function J(t){
return typeof t=="string"?new Y([[document.querySelector(t)]],[document.documentElement]):new Y([[t]],Ei)}var Ko=0;function Uo(){return new un}function un(){this._="@"+(++Ko).toString(36)}un.prototype=Uo.prototype={constructor:un,get:function(t){for(var e=this._;!(e in t);)if(!(t=t.parentNode))return;return t[e]},
set:function(t,e){return t[this._]=e},remove:function(t){return this._ in t&&delete t[this._]},toString:function(){return this._}};function Zo(t){let e;for(;e=t.sourceEvent;)t=e;return t}function j(t,e){
if(t=Zo(t),e===void 0&&(e=t.currentTarget),e){var n=e.ownerSVGElement||e;if(n.createSVGPoint){var i=n.createSVGPoint();return i.x=t.clientX,i.y=t.clientY,i=i.matrixTransform(e.getScreenCTM().inverse()),
[i.x,i.y]}if(e.getBoundingClientRect){var r=e.getBoundingClientRect();return[t.clientX-r.left-e.clientLeft,t.clientY-r.top-e.clientTop]}}return[t.pageX,t.pageY]}var Oi="400 11.5px",mn=24,Ci=55,Qo=Math.sin(Ci*Math.PI/180),Me=class{constructor(e,n){this.viewport=e;this.actions=n}viewport;actions;model;scene;things=[];links=new Map;labels=[];size=0;left=0;top=0;guides=v(
"g",{class:"guides"});cursor=v("g");draw(e,n,i){let r=n.rows.filter($=>$.kind!=="apart"&&$.kind!=="tests");[this.model,this.scene,this.things]=[e,n,r.flatMap($=>$.things)];let[s,o]=this.viewport.size,
a=V(s*.25,90,170),l=r.flatMap($=>$.things.map(L=>ht(de(n,$,L),Oi,a))),c=Math.max(70,...l.map($=>yt($,Oi)));[this.left,this.top]=[mn+c+16,c*Qo+22];let u=c*.45,[h,f]=[s-this.left-u,o-this.top-12].map($=>$/
l.length),m=Math.min(h,f,40);this.size=m>=13.5?m:V(h,16,22),this.links=new Map(n.links.map($=>[this.keyOf(this.cellOf($)),$])),this.labels=[this.rowLabels(l),this.columnLabels(l)];let d=this.size*l.length,
_=($,L)=>v("rect",{class:"cover",width:$,height:L}),M=this.body(r,d),w=v("g",{},_(this.left,this.top+d),this.strips(r),this.labels[0]),A=v("g",{},_(this.left+d+u,this.top),this.labels[1]),N=v("g",{class:"\
corner"},_(this.left-2,this.top),v("text",{x:this.left-10,y:this.top-26},"imported \u2192"),v("text",{x:this.left-10,y:this.top-10},"importer \u2193"));q(this.viewport.element,v("g",{class:"matrix"},M,
w,A,N)),this.viewport.onMove=({x:$,y:L,k:H})=>{let W=(Lt,It,Nt)=>Lt.setAttribute("transform",`translate(${It} ${Nt}) scale(${H})`);W(M,$+this.left*H,L+this.top*H),W(w,Math.max($,0),L),W(A,$,Math.max(L,
0)),W(N,Math.max($,0),Math.max(L,0))},this.viewport.hold(this.left+d+u,this.top+d+12,i?1:void 0)}mark({selection:e,active:n}){let i=e&&this.cellOf(e),r=n&&this.scene.owners.get(n);return this.labels.forEach(
(s,o)=>s.forEach((a,l)=>{a.classList.toggle("selected",l===i?.[o]),a.classList.toggle("active",this.things[l]===r)})),q(this.cursor,i&&[this.crossAt(i),v("rect",{class:"cursor",...this.areaOf(i)})]),"\
Rows import columns. Left of the diagonal is upward."}scrollTo(e){let n=this.cellOf(e);if(!n)return;let i=this.areaOf(n);this.viewport.reveal({...i,x:i.x+this.left,y:i.y+this.top},this.left,this.top)}step(e,n,i){
let r=e&&this.cellOf(e);if(!r)return this.things[0];do r=[r[0]+i,r[1]+n];while(r.every(s=>this.things[s])&&!this.contentOf(r));return this.contentOf(r)}cellOf(e){let n=P(e)?[e.from,e.to]:[e,e],[i,r]=n.
map(s=>this.things.indexOf(Q(this.scene,s)));return i<0||r<0?void 0:[i,r]}keyOf([e,n]){return e*this.things.length+n}contentOf(e){if(e.every(n=>this.things[n]))return e[0]===e[1]?this.things[e[0]]:this.
links.get(this.keyOf(e))}areaOf([e,n]){return{x:n*this.size,y:e*this.size,width:this.size,height:this.size}}crossAt(e){let[{x:n,y:i},r,s]=[this.areaOf(e),this.size,this.size*this.things.length];return v(
"path",{class:"cross",d:`M0 ${i}h${s}v${r}H0zM${n} 0h${r}v${s}H${n}z`})}body(e,n){let{size:i}=this,r=v("title"),s=l=>j(l,a).map(c=>Math.floor(c/i)).reverse(),o=Math.max(2,...this.scene.links.map(l=>l.
edges.length)),a=v("g",{class:"cells","--size":`${V(i*.54,8.5,12)}px`,click:l=>{l.stopPropagation(),this.actions.select(this.contentOf(s(l)))},dblclick:l=>{let c=this.contentOf(s(l));c&&!P(c)&&this.actions.
open(c)},mousemove:l=>{let c=this.contentOf(s(l));q(this.guides,this.crossAt(s(l))),r.textContent=c?ut(P(c)?vt(this.model,c):c.label):""},mouseleave:()=>q(this.guides)},r,v("rect",{class:"ground",width:n,
height:n}),v("path",{class:"upward-side",d:`M0 0L${n} ${n}H0z`}),this.spans(e).map(({row:l,start:c,length:u})=>v("rect",{class:`block ${l.kind}`,"--hue":Mt(this.model,l,this.scene),x:c,y:c,width:u,height:u})),
this.things.map((l,c)=>v("rect",{class:`swatch ${this.model.heat.classOf(l)}`,...this.areaOf([c,c])})),v("path",{class:"grid",d:this.things.map((l,c)=>`M0 ${c*i}H${n}M${c*i} 0V${n}`).join("")}),v("pat\
h",{class:"diagonal",d:`M0 0L${n} ${n}`}),this.guides,this.scene.links.map(l=>this.cell(l,o)),this.cursor);return a}cell(e,n){let{x:i,y:r}=this.areaOf(this.cellOf(e)),[s,o]=[this.size-1,e.wrong||e.edges.
length],a=Math.round(3*Math.log(o)/Math.log(n)),[l,c]=[e.wrong?"wrong":`shade-${a}`,{"data-from":e.from.label,"data-to":e.to.label}],u=o<1e3?String(o):`${Math.round(o/1e3)}k`,h=e.wrong?ve(i+.5,r+.5,s):
`M${i+.5} ${r+.5}h${s}v${s}h${-s}z`,f={x:i+this.size/2,y:r+this.size*(e.wrong?.62:.52)};return[v("path",{class:`cell ${l}`,d:h,...c}),v("text",{class:`${l} ${u.length>2?"long":""}`,...f},u)]}spans(e){
return an(e).map(n=>({row:n[0],start:this.things.indexOf(n[0].things[0])*this.size,length:B(n,i=>i.things.length)*this.size}))}strips(e){return this.spans(e).map(({row:n,start:i,length:r})=>{let s=`tr\
anslate(${mn-6} ${this.top+i+r/2}) rotate(-90)`;return v("g",{class:`band ${n.kind}`,"--hue":Mt(this.model,n,this.scene)},v("title",{},n.label),v("rect",{x:4,y:this.top+i+1,width:mn-4,height:r-2,rx:5}),
r>36&&v("text",{class:`band-label ${n.kind}`,transform:s},ht(n.label,zt,r-6)))})}rowLabels(e){return e.map((n,i)=>this.label(n,i,`translate(${this.left-8} ${this.top+(i+.5)*this.size})`,"row"))}columnLabels(e){
let n=i=>`translate(${this.left+(i+.5)*this.size} ${this.top-7}) rotate(${-Ci})`;return e.map((i,r)=>this.label(i,r,n(r),"column"))}label(e,n,i,r){let s=this.things[n],[o,a]=[()=>this.actions.select(s),
()=>this.actions.open(s)];return v("text",{class:`name ${r}`,transform:i,click:o,dblclick:a},e,v("title",{},s.label))}};var Ai=["","type-only","deferred",""];var Jo={omnipresent:"Omnipresent: it is tied to much of the project.",library:"A library: it is much used, and uses nothing."},ke=class{constructor(e,n){this.actions=e;this.openFile=n}actions;openFile;element=y(
"aside",{"aria-label":"Details"});model;subject="";isByChange=!1;lastMessage;lengths=new Map;show(e,n,i,r,s){if([this.model,this.isByChange]=[e,s],i&&P(i))return this.fill(`${i.from.id} ${i.to.id}`,()=>this.
link(i));let o=di(e,n,r);if(i)return this.fill(i.id,()=>[this.thing(i,!0),Z&&o]);let{opened:a}=n;this.fill(`in ${a?.id}`,()=>[a?this.thing(a,!1,o):this.project(o),yi()])}showMatches(e,n,i){this.model=
e;let r=`${R(i.length)} found`;this.fill(`search ${n}`,()=>i.length?this.list(r,i,30,s=>this.thingEntry(s)):y("p",{},"No subsystem or file has that in its name."))}fill(e,n){let i=e===this.subject,r=()=>[
...this.element.querySelectorAll("button")],s=r().indexOf(document.activeElement),o=i?this.element.scrollTop:0;i||this.lengths.clear(),[this.subject,this.lastMessage]=[e,void 0],q(this.element,n()),this.
element.scrollTop=o,s>=0&&r()[i?s:0]?.focus({preventScroll:!0})}list(e,n,i,r){return fi(this.lengths,e,n,i,r)}project(e){let{data:n,files:i,parts:r,central:s,wrong:o}=this.model,a=B(r,f=>f.files.length),
l=O(new Set(r.map(f=>f.files[0].subsystem)).size,"subsystem"),c=o.filter(f=>f.isNew),u=i.filter(f=>f.role==="test").length,h=u?`, and ${O(u,"test")}`:"";return[y("h2",{},n.name),y("p",{class:"facts"},
`${O(a,"file")} in ${l}${h}`),n.aside!==""&&y("p",{class:"facts"},n.aside),n.unseen!==""&&y("p",{class:"facts"},n.unseen),this.list(O(c.length,"new finding"),c,5,f=>this.edge(f,"both")),this.mostChanged(
"Most changed files",i.filter(f=>f.part)),e,this.list("Most central files",s,6,f=>this.fileEntry(f)),this.wrongSection(o)]}thing(e,n,i){if(e.kind==="file")return this.file(e,e.files[0]);let{files:r,members:s}=e,
o=new Set(r),a=d=>o.has(d)?void 0:d.part,l=this.model.data.parts[this.model.parts.indexOf(e)],c=Gt(r),u=s?0:this.model.testsOf(e).length,h=s?.toSorted((d,_)=>d.label<_.label?-1:1),f=s?[]:E(r,d=>-Math.
min(d.rank,1e9)),m=(d,_)=>this.list(d,it(e,_,a),5,M=>this.linkEntry(M,_==="out"?M.to.label:M.from.label));return[this.heading(e.label,n&&y("button",{class:"open",click:()=>this.actions.open(e)},"Open")),
y("p",{class:"facts"},O(r.length,"file"),c&&` in ${c}`,u>0&&`, and ${O(u,"test")}`),l!==void 0&&y("p",{class:"facts"},this.placeOf(l)),this.mostChanged("Its most changed files",r,c),i,this.list("It ho\
lds",h??[],12,d=>this.thingEntry(d)),this.list("Its most central files",f,4,d=>this.fileEntry(d,c)),this.wrongSection(this.model.wrong.filter(d=>o.has(d.source))),m("It imports","out"),m("It is import\
ed by","in")]}file(e,n){let i=this.model.homeOf(n),r=B(this.model.parts,a=>a.files.length),s=Math.ceil(100*n.rank/r),o=y("button",{class:"open",click:()=>this.openFile(n,1)},"Open file");return[this.heading(
e.label,Z&&o),y("p",{class:"facts"},n.path),y("p",{class:"facts"},"In ",i?y("button",{class:"link",click:()=>this.actions.reveal(i)},n.subsystem):n.subsystem,` \xB7 ${n.part?this.placeOf(n.shelf):n.role===
"test"?"a test":`${n.role}, set aside`}`,s<=25&&` \xB7 top ${s}% central`),n.users>n.importers.length&&y("p",{class:"facts"},`With re-exports, ${O(n.users,"file")} use it.`),this.model.data.since&&y("\
p",{class:"facts"},`${O(n.commits,"commit")} since ${this.model.data.since}`),n.special&&y("p",{class:"facts"},Jo[n.special]),this.list(`It imports ${O(n.imports.length,"file")}`,dn(n.imports),8,a=>this.
edge(a,"target")),this.list(`It is imported by ${O(n.importers.length,"file")}`,dn(n.importers),8,a=>this.edge(a,"source"))]}link({from:e,to:n,edges:i,wrong:r}){let s=l=>y("button",{class:"link",click:()=>this.
actions.select(l)},l.label),o=I(dn(i),_t),a=l=>this.edge(l,"both");return[this.heading([s(e)," \u2192 ",s(n)]),!i.length&&y("p",{class:"facts"},"No imports are left."),this.list(O(r,`${this.model.data.
term} import`),o.get(!0)??[],30,a),this.list(O(i.length-r,r?"other import":"import"),o.get(!1)??[],30,a)]}heading(e,n){let i={class:"close",title:"Clear the selection (Esc)",click:()=>this.actions.select(
void 0)};return y("div",{class:"heading"},y("h2",{},e),n,!this.subject.startsWith("in ")&&y("button",i,"\xD7"))}placeOf(e){let{shelves:n}=this.model.data,{label:i,level:r}=n[e];return`${i} layer${r?`,\
 level ${r} of ${n[0].level}`:""}`}wrongSection(e){let n=({source:l,target:c})=>l.part&&c.part&&l.part!==c.part?[l.part,c.part]:[this.model.thingOf(l),this.model.thingOf(c)],r=[...I(e,l=>n(l).map(c=>c.
id).join("\0")).values()].map(l=>xt(...n(l[0]),l)),{checked:s,term:o}=this.model.data,a=`${s||e.length<10?"":"About "}${O(e.length,`${o} import`)}`;return this.list(a,E(r,Wt),5,l=>this.linkEntry(l,`${l.
from.label} \u2192 ${l.to.label}`))}mostChanged(e,n,i=""){let r=this.isByChange?n.filter(s=>s.commits):[];return this.list(e,E(r,s=>s.commits),6,s=>Qt(Jt(s.path.slice(i.length)),O(s.commits,"commit"),
()=>this.actions.reveal(this.model.thingOf(s))))}linkEntry(e,n){let i=[pi(e.wrong),e.edges.length>e.wrong&&` ${R(e.edges.length)}`],r=Qt(n,i,()=>this.actions.select(e));return Object.assign(r,{title:ut(
vt(this.model,e))})}fileEntry(e,n=""){let i=e.importers.length,r=[`used by ${R(i)}`,e.users>i&&y("span",{title:"With re-exports"},` (${R(e.users)})`)];return Qt(Jt(e.path.slice(n.length)),r,()=>this.actions.
reveal(this.model.thingOf(e)))}thingEntry(e){return e.kind==="file"?this.fileEntry(e.files[0]):Qt(y("b",{},e.label),O(e.files.length,"file"),()=>this.actions.reveal(e))}edge(e,n){let{imports:i,phrases:r}=this.
model.data,[s,o]=e.wrong===this.lastMessage?[]:e.wrong?.split(/: (.*)/s)??[];return this.lastMessage=e.wrong,[[...I(e.rows,l=>i.line[l]??0)].map(([l,c])=>{let u=this.model.thingOf(n==="target"?e.target:
e.source),h=c.map(d=>r[i.phrase[d]]).filter(Boolean).join(", "),f=[n==="target"&&l&&`line ${l}`,Ai[i.kind[c[0]]],h],m=()=>Z?this.openFile(e.source,l||1):this.actions.reveal(u);return y("button",{class:`\
import ${_t(e)?"wrong":""}`,"data-path":e.source.path,"data-line":l,click:m},n!=="target"&&Jt(e.source.path,l?`:${l}`:""),n!=="source"&&y("span",{class:"target"},n==="both"&&"\u2192 ",Jt(e.target.path)),
y("span",{class:"names"},f.filter(Boolean).join(" \xB7 ")))}),o&&y("p",{class:"message"},y("b",{},s),` ${o}`)]}};function dn(t){return E(t,e=>_t(e)?2+ +e.isNew:e.source.part?1:0)}function Li(t,e){let n=e.toLowerCase().split(/\s+/).filter(Boolean),i=o=>{let a=o.toLowerCase();if(!n.every(u=>a.includes(u)))return 0;let[l,c]=[a.slice(a.lastIndexOf("/")+1),n.at(-1).replace(/.*\//,"")];
return l===c||l.startsWith(`${c}.`)?4:l.startsWith(c)?3:l.includes(c)?2:1},r=t.parts.filter(o=>i(o.label)),s=t.files.filter(o=>i(o.path));return[...E(r,o=>i(o.label)),...E(s,o=>i(o.path)+.5/o.rank).map(
o=>t.thingOf(o))]}var jo={value:()=>{}};function ee(){for(var t=0,e=arguments.length,n={},i;t<e;++t){if(!(i=arguments[t]+"")||i in n||/[\s.]/.test(i))throw new Error("illegal type: "+i);n[i]=[]}return new Se(n)}function Se(t){
this._=t}function ta(t,e){return t.trim().split(/^|\s+/).map(function(n){var i="",r=n.indexOf(".");if(r>=0&&(i=n.slice(r+1),n=n.slice(0,r)),n&&!e.hasOwnProperty(n))throw new Error("unknown type: "+n);
return{type:n,name:i}})}Se.prototype=ee.prototype={constructor:Se,on:function(t,e){var n=this._,i=ta(t+"",n),r,s=-1,o=i.length;if(arguments.length<2){for(;++s<o;)if((r=(t=i[s]).type)&&(r=ea(n[r],t.name)))
return r;return}if(e!=null&&typeof e!="function")throw new Error("invalid callback: "+e);for(;++s<o;)if(r=(t=i[s]).type)n[r]=Ii(n[r],t.name,e);else if(e==null)for(r in n)n[r]=Ii(n[r],t.name,null);return this},
copy:function(){var t={},e=this._;for(var n in e)t[n]=e[n].slice();return new Se(t)},call:function(t,e){if((r=arguments.length-2)>0)for(var n=new Array(r),i=0,r,s;i<r;++i)n[i]=arguments[i+2];if(!this.
_.hasOwnProperty(t))throw new Error("unknown type: "+t);for(s=this._[t],i=0,r=s.length;i<r;++i)s[i].value.apply(e,n)},apply:function(t,e,n){if(!this._.hasOwnProperty(t))throw new Error("unknown type: "+
t);for(var i=this._[t],r=0,s=i.length;r<s;++r)i[r].value.apply(e,n)}};function ea(t,e){for(var n=0,i=t.length,r;n<i;++n)if((r=t[n]).name===e)return r.value}function Ii(t,e,n){for(var i=0,r=t.length;i<
r;++i)if(t[i].name===e){t[i]=jo,t=t.slice(0,i).concat(t.slice(i+1));break}return n!=null&&t.push({name:e,value:n}),t}var gn={capture:!0,passive:!1};function yn(t){t.preventDefault(),t.stopImmediatePropagation()}function Ni(t){var e=t.document.documentElement,n=J(t).on("dragstart.drag",yn,gn);"onselectstart"in e?n.on("selectstart.drag",yn,gn):(e.__noselect=
e.style.MozUserSelect,e.style.MozUserSelect="none")}function zi(t,e){var n=t.document.documentElement,i=J(t).on("dragstart.drag",null);e&&(i.on("click.drag",yn,gn),setTimeout(function(){i.on("click.dr\
ag",null)},0)),"onselectstart"in n?i.on("selectstart.drag",null):(n.style.MozUserSelect=n.__noselect,delete n.__noselect)}function na(t,{sourceEvent:e,subject:n,target:i,identifier:r,active:s,x:o,y:a,dx:l,dy:c,dispatch:u}){Object.defineProperties(this,{type:{value:t,enumerable:!0,configurable:!0},sourceEvent:{value:e,enumerable:!0,
configurable:!0},subject:{value:n,enumerable:!0,configurable:!0},target:{value:i,enumerable:!0,configurable:!0},identifier:{value:r,enumerable:!0,configurable:!0},active:{value:s,enumerable:!0,configurable:!0},
x:{value:o,enumerable:!0,configurable:!0},y:{value:a,enumerable:!0,configurable:!0},dx:{value:l,enumerable:!0,configurable:!0},dy:{value:c,enumerable:!0,configurable:!0},_:{value:u}})}na.prototype.on=
function(){var t=this._.on.apply(this._,arguments);return t===this._?this:t};function Pt(t,e,n){t.prototype=e.prototype=n,n.constructor=t}function re(t,e){var n=Object.create(t.prototype);for(var i in e)n[i]=e[i];return n}function bt(){}var Ot=.7,Dt=1/Ot,Bt="\\s*([+-]?\\d+)\\s*",
ne="\\s*([+-]?(?:\\d*\\.)?\\d+(?:[eE][+-]?\\d+)?)\\s*",st="\\s*([+-]?(?:\\d*\\.)?\\d+(?:[eE][+-]?\\d+)?)%\\s*",ia=/^#([0-9a-f]{3,8})$/,ra=new RegExp(`^rgb\\(${Bt},${Bt},${Bt}\\)$`),sa=new RegExp(`^rgb\
\\(${st},${st},${st}\\)$`),oa=new RegExp(`^rgba\\(${Bt},${Bt},${Bt},${ne}\\)$`),aa=new RegExp(`^rgba\\(${st},${st},${st},${ne}\\)$`),la=new RegExp(`^hsl\\(${ne},${st},${st}\\)$`),ca=new RegExp(`^hsla\\\
(${ne},${st},${st},${ne}\\)$`),Ri={aliceblue:15792383,antiquewhite:16444375,aqua:65535,aquamarine:8388564,azure:15794175,beige:16119260,bisque:16770244,black:0,blanchedalmond:16772045,blue:255,blueviolet:9055202,
brown:10824234,burlywood:14596231,cadetblue:6266528,chartreuse:8388352,chocolate:13789470,coral:16744272,cornflowerblue:6591981,cornsilk:16775388,crimson:14423100,cyan:65535,darkblue:139,darkcyan:35723,
darkgoldenrod:12092939,darkgray:11119017,darkgreen:25600,darkgrey:11119017,darkkhaki:12433259,darkmagenta:9109643,darkolivegreen:5597999,darkorange:16747520,darkorchid:10040012,darkred:9109504,darksalmon:15308410,
darkseagreen:9419919,darkslateblue:4734347,darkslategray:3100495,darkslategrey:3100495,darkturquoise:52945,darkviolet:9699539,deeppink:16716947,deepskyblue:49151,dimgray:6908265,dimgrey:6908265,dodgerblue:2003199,
firebrick:11674146,floralwhite:16775920,forestgreen:2263842,fuchsia:16711935,gainsboro:14474460,ghostwhite:16316671,gold:16766720,goldenrod:14329120,gray:8421504,green:32768,greenyellow:11403055,grey:8421504,
honeydew:15794160,hotpink:16738740,indianred:13458524,indigo:4915330,ivory:16777200,khaki:15787660,lavender:15132410,lavenderblush:16773365,lawngreen:8190976,lemonchiffon:16775885,lightblue:11393254,lightcoral:15761536,
lightcyan:14745599,lightgoldenrodyellow:16448210,lightgray:13882323,lightgreen:9498256,lightgrey:13882323,lightpink:16758465,lightsalmon:16752762,lightseagreen:2142890,lightskyblue:8900346,lightslategray:7833753,
lightslategrey:7833753,lightsteelblue:11584734,lightyellow:16777184,lime:65280,limegreen:3329330,linen:16445670,magenta:16711935,maroon:8388608,mediumaquamarine:6737322,mediumblue:205,mediumorchid:12211667,
mediumpurple:9662683,mediumseagreen:3978097,mediumslateblue:8087790,mediumspringgreen:64154,mediumturquoise:4772300,mediumvioletred:13047173,midnightblue:1644912,mintcream:16121850,mistyrose:16770273,
moccasin:16770229,navajowhite:16768685,navy:128,oldlace:16643558,olive:8421376,olivedrab:7048739,orange:16753920,orangered:16729344,orchid:14315734,palegoldenrod:15657130,palegreen:10025880,paleturquoise:11529966,
palevioletred:14381203,papayawhip:16773077,peachpuff:16767673,peru:13468991,pink:16761035,plum:14524637,powderblue:11591910,purple:8388736,rebeccapurple:6697881,red:16711680,rosybrown:12357519,royalblue:4286945,
saddlebrown:9127187,salmon:16416882,sandybrown:16032864,seagreen:3050327,seashell:16774638,sienna:10506797,silver:12632256,skyblue:8900331,slateblue:6970061,slategray:7372944,slategrey:7372944,snow:16775930,
springgreen:65407,steelblue:4620980,tan:13808780,teal:32896,thistle:14204888,tomato:16737095,turquoise:4251856,violet:15631086,wheat:16113331,white:16777215,whitesmoke:16119285,yellow:16776960,yellowgreen:10145074};
Pt(bt,Ct,{copy(t){return Object.assign(new this.constructor,this,t)},displayable(){return this.rgb().displayable()},hex:Bi,formatHex:Bi,formatHex8:ua,formatHsl:ha,formatRgb:Fi,toString:Fi});function Bi(){
return this.rgb().formatHex()}function ua(){return this.rgb().formatHex8()}function ha(){return Yi(this).formatHsl()}function Fi(){return this.rgb().formatRgb()}function Ct(t){var e,n;return t=(t+"").
trim().toLowerCase(),(e=ia.exec(t))?(n=e[1].length,e=parseInt(e[1],16),n===6?Di(e):n===3?new F(e>>8&15|e>>4&240,e>>4&15|e&240,(e&15)<<4|e&15,1):n===8?Te(e>>24&255,e>>16&255,e>>8&255,(e&255)/255):n===4?
Te(e>>12&15|e>>8&240,e>>8&15|e>>4&240,e>>4&15|e&240,((e&15)<<4|e&15)/255):null):(e=ra.exec(t))?new F(e[1],e[2],e[3],1):(e=sa.exec(t))?new F(e[1]*255/100,e[2]*255/100,e[3]*255/100,1):(e=oa.exec(t))?Te(
e[1],e[2],e[3],e[4]):(e=aa.exec(t))?Te(e[1]*255/100,e[2]*255/100,e[3]*255/100,e[4]):(e=la.exec(t))?Vi(e[1],e[2]/100,e[3]/100,1):(e=ca.exec(t))?Vi(e[1],e[2]/100,e[3]/100,e[4]):Ri.hasOwnProperty(t)?Di(Ri[t]):
t==="transparent"?new F(NaN,NaN,NaN,0):null}function Di(t){return new F(t>>16&255,t>>8&255,t&255,1)}function Te(t,e,n,i){return i<=0&&(t=e=n=NaN),new F(t,e,n,i)}function Mn(t){return t instanceof bt||
(t=Ct(t)),t?(t=t.rgb(),new F(t.r,t.g,t.b,t.opacity)):new F}function se(t,e,n,i){return arguments.length===1?Mn(t):new F(t,e,n,i??1)}function F(t,e,n,i){this.r=+t,this.g=+e,this.b=+n,this.opacity=+i}Pt(
F,se,re(bt,{brighter(t){return t=t==null?Dt:Math.pow(Dt,t),new F(this.r*t,this.g*t,this.b*t,this.opacity)},darker(t){return t=t==null?Ot:Math.pow(Ot,t),new F(this.r*t,this.g*t,this.b*t,this.opacity)},
rgb(){return this},clamp(){return new F($t(this.r),$t(this.g),$t(this.b),Ee(this.opacity))},displayable(){return-.5<=this.r&&this.r<255.5&&-.5<=this.g&&this.g<255.5&&-.5<=this.b&&this.b<255.5&&0<=this.
opacity&&this.opacity<=1},hex:Pi,formatHex:Pi,formatHex8:fa,formatRgb:Hi,toString:Hi}));function Pi(){return`#${Tt(this.r)}${Tt(this.g)}${Tt(this.b)}`}function fa(){return`#${Tt(this.r)}${Tt(this.g)}${Tt(
this.b)}${Tt((isNaN(this.opacity)?1:this.opacity)*255)}`}function Hi(){let t=Ee(this.opacity);return`${t===1?"rgb(":"rgba("}${$t(this.r)}, ${$t(this.g)}, ${$t(this.b)}${t===1?")":`, ${t})`}`}function Ee(t){
return isNaN(t)?1:Math.max(0,Math.min(1,t))}function $t(t){return Math.max(0,Math.min(255,Math.round(t)||0))}function Tt(t){return t=$t(t),(t<16?"0":"")+t.toString(16)}function Vi(t,e,n,i){return i<=0?
t=e=n=NaN:n<=0||n>=1?t=e=NaN:e<=0&&(t=NaN),new tt(t,e,n,i)}function Yi(t){if(t instanceof tt)return new tt(t.h,t.s,t.l,t.opacity);if(t instanceof bt||(t=Ct(t)),!t)return new tt;if(t instanceof tt)return t;
t=t.rgb();var e=t.r/255,n=t.g/255,i=t.b/255,r=Math.min(e,n,i),s=Math.max(e,n,i),o=NaN,a=s-r,l=(s+r)/2;return a?(e===s?o=(n-i)/a+(n<i)*6:n===s?o=(i-e)/a+2:o=(e-n)/a+4,a/=l<.5?s+r:2-s-r,o*=60):a=l>0&&l<
1?0:o,new tt(o,a,l,t.opacity)}function Ce(t,e,n,i){return arguments.length===1?Yi(t):new tt(t,e,n,i??1)}function tt(t,e,n,i){this.h=+t,this.s=+e,this.l=+n,this.opacity=+i}Pt(tt,Ce,re(bt,{brighter(t){return t=
t==null?Dt:Math.pow(Dt,t),new tt(this.h,this.s,this.l*t,this.opacity)},darker(t){return t=t==null?Ot:Math.pow(Ot,t),new tt(this.h,this.s,this.l*t,this.opacity)},rgb(){var t=this.h%360+(this.h<0)*360,e=isNaN(
t)||isNaN(this.s)?0:this.s,n=this.l,i=n+(n<.5?n:1-n)*e,r=2*n-i;return new F(vn(t>=240?t-240:t+120,r,i),vn(t,r,i),vn(t<120?t+240:t-120,r,i),this.opacity)},clamp(){return new tt(qi(this.h),$e(this.s),$e(
this.l),Ee(this.opacity))},displayable(){return(0<=this.s&&this.s<=1||isNaN(this.s))&&0<=this.l&&this.l<=1&&0<=this.opacity&&this.opacity<=1},formatHsl(){let t=Ee(this.opacity);return`${t===1?"hsl(":"\
hsla("}${qi(this.h)}, ${$e(this.s)*100}%, ${$e(this.l)*100}%${t===1?")":`, ${t})`}`}}));function qi(t){return t=(t||0)%360,t<0?t+360:t}function $e(t){return Math.max(0,Math.min(1,t||0))}function vn(t,e,n){
return(t<60?e+(n-e)*t/60:t<180?n:t<240?e+(n-e)*(240-t)/60:e)*255}var Ki=Math.PI/180,Ui=180/Math.PI,Oe=18,Zi=.96422,Qi=1,Ji=.82521,ji=4/29,Ft=6/29,tr=3*Ft*Ft,pa=Ft*Ft*Ft;function er(t){if(t instanceof ot)
return new ot(t.l,t.a,t.b,t.opacity);if(t instanceof ft)return ir(t);t instanceof F||(t=Mn(t));var e=_n(t.r),n=_n(t.g),i=_n(t.b),r=wn((.2225045*e+.7168786*n+.0606169*i)/Qi),s,o;return e===n&&n===i?s=o=
r:(s=wn((.4360747*e+.3850649*n+.1430804*i)/Zi),o=wn((.0139322*e+.0971045*n+.7141733*i)/Ji)),new ot(116*r-16,500*(s-r),200*(r-o),t.opacity)}function nr(t,e,n,i){return arguments.length===1?er(t):new ot(t,e,n,i??1)}function ot(t,e,n,i){this.l=+t,this.a=+e,this.b=+n,this.opacity=+i}Pt(ot,nr,re(bt,{brighter(t){return new ot(this.l+Oe*(t??1),
this.a,this.b,this.opacity)},darker(t){return new ot(this.l-Oe*(t??1),this.a,this.b,this.opacity)},rgb(){var t=(this.l+16)/116,e=isNaN(this.a)?t:t+this.a/500,n=isNaN(this.b)?t:t-this.b/200;return e=Zi*
bn(e),t=Qi*bn(t),n=Ji*bn(n),new F(xn(3.1338561*e-1.6168667*t-.4906146*n),xn(-.9787684*e+1.9161415*t+.033454*n),xn(.0719453*e-.2289914*t+1.4052427*n),this.opacity)}}));function wn(t){return t>pa?Math.pow(
t,1/3):t/tr+ji}function bn(t){return t>Ft?t*t*t:tr*(t-ji)}function xn(t){return 255*(t<=.0031308?12.92*t:1.055*Math.pow(t,1/2.4)-.055)}function _n(t){return(t/=255)<=.04045?t/12.92:Math.pow((t+.055)/1.055,
2.4)}function ma(t){if(t instanceof ft)return new ft(t.h,t.c,t.l,t.opacity);if(t instanceof ot||(t=er(t)),t.a===0&&t.b===0)return new ft(NaN,0<t.l&&t.l<100?0:NaN,t.l,t.opacity);var e=Math.atan2(t.b,t.
a)*Ui;return new ft(e<0?e+360:e,Math.sqrt(t.a*t.a+t.b*t.b),t.l,t.opacity)}function Ae(t,e,n,i){return arguments.length===1?ma(t):new ft(t,e,n,i??1)}function ft(t,e,n,i){this.h=+t,this.c=+e,this.l=+n,this.opacity=+i}function ir(t){if(isNaN(t.h))return new ot(t.l,0,0,t.opacity);
var e=t.h*Ki;return new ot(t.l,Math.cos(e)*t.c,Math.sin(e)*t.c,t.opacity)}Pt(ft,Ae,re(bt,{brighter(t){return new ft(this.h,this.c,this.l+Oe*(t??1),this.opacity)},darker(t){return new ft(this.h,this.c,
this.l-Oe*(t??1),this.opacity)},rgb(){return ir(this).rgb()}}));var rr=-.14861,kn=1.78277,Sn=-.29227,Le=-.90649,ie=1.97294,Gi=ie*Le,Xi=ie*kn,Wi=kn*Sn-Le*rr;function da(t){if(t instanceof Et)return new Et(
t.h,t.s,t.l,t.opacity);t instanceof F||(t=Mn(t));var e=t.r/255,n=t.g/255,i=t.b/255,r=(Wi*i+Gi*e-Xi*n)/(Wi+Gi-Xi),s=i-r,o=(ie*(n-r)-Sn*s)/Le,a=Math.sqrt(o*o+s*s)/(ie*r*(1-r)),l=a?Math.atan2(o,s)*Ui-120:
NaN;return new Et(l<0?l+360:l,a,r,t.opacity)}function Ie(t,e,n,i){return arguments.length===1?da(t):new Et(t,e,n,i??1)}function Et(t,e,n,i){this.h=+t,this.s=+e,this.l=+n,this.opacity=+i}Pt(Et,Ie,re(bt,
{brighter(t){return t=t==null?Dt:Math.pow(Dt,t),new Et(this.h,this.s,this.l*t,this.opacity)},darker(t){return t=t==null?Ot:Math.pow(Ot,t),new Et(this.h,this.s,this.l*t,this.opacity)},rgb(){var t=isNaN(
this.h)?0:(this.h+120)*Ki,e=+this.l,n=isNaN(this.s)?0:this.s*e*(1-e),i=Math.cos(t),r=Math.sin(t);return new F(255*(e+n*(rr*i+kn*r)),255*(e+n*(Sn*i+Le*r)),255*(e+n*(ie*i)),this.opacity)}}));function ar(t,e,n,i,r){var s=t*t,o=s*t;return((1-3*t+3*s-o)*e+(4-6*s+3*o)*n+(1+3*t+3*s-3*o)*i+o*r)/6}function ga(t){var e=t.length-1;return function(n){var i=n<=0?n=0:n>=1?(n=1,e-1):Math.floor(n*e),r=t[i],
s=t[i+1],o=i>0?t[i-1]:2*r-s,a=i<e-1?t[i+2]:2*s-r;return ar((n-i/e)*e,o,r,s,a)}}function ya(t){var e=t.length;return function(n){var i=Math.floor(((n%=1)<0?++n:n)*e),r=t[(i+e-1)%e],s=t[i%e],o=t[(i+1)%e],
a=t[(i+2)%e];return ar((n-i/e)*e,r,s,o,a)}}var On=t=>()=>t;function lr(t,e){return function(n){return t+n*e}}function va(t,e,n){return t=Math.pow(t,n),e=Math.pow(e,n)-t,n=1/n,function(i){return Math.pow(
t+i*e,n)}}function Cn(t,e){var n=e-t;return n?lr(t,n>180||n<-180?n-360*Math.round(n/360):n):On(isNaN(t)?e:t)}function wa(t){return(t=+t)==1?X:function(e,n){return n-e?va(e,n,t):On(isNaN(e)?n:e)}}function X(t,e){
var n=e-t;return n?lr(t,n):On(isNaN(t)?e:t)}var An=(function t(e){var n=wa(e);function i(r,s){var o=n((r=se(r)).r,(s=se(s)).r),a=n(r.g,s.g),l=n(r.b,s.b),c=X(r.opacity,s.opacity);return function(u){return r.
r=o(u),r.g=a(u),r.b=l(u),r.opacity=c(u),r+""}}return i.gamma=t,i})(1);function cr(t){return function(e){var n=e.length,i=new Array(n),r=new Array(n),s=new Array(n),o,a;for(o=0;o<n;++o)a=se(e[o]),i[o]=
a.r||0,r[o]=a.g||0,s[o]=a.b||0;return i=t(i),r=t(r),s=t(s),a.opacity=1,function(l){return a.r=i(l),a.g=r(l),a.b=s(l),a+""}}}var Mu=cr(ga),ku=cr(ya);function pt(t,e){return t=+t,e=+e,function(n){return t*(1-n)+e*n}}var $n=/[-+]?(?:\d+\.?\d*|\.?\d+)(?:[eE][-+]?\d+)?/g,Tn=new RegExp($n.source,"g");function ba(t){return function(){return t}}function xa(t){return function(e){return t(e)+""}}function ur(t,e){var n=$n.
lastIndex=Tn.lastIndex=0,i,r,s,o=-1,a=[],l=[];for(t=t+"",e=e+"";(i=$n.exec(t))&&(r=Tn.exec(e));)(s=r.index)>n&&(s=e.slice(n,s),a[o]?a[o]+=s:a[++o]=s),(i=i[0])===(r=r[0])?a[o]?a[o]+=r:a[++o]=r:(a[++o]=
null,l.push({i:o,x:pt(i,r)})),n=Tn.lastIndex;return n<e.length&&(s=e.slice(n),a[o]?a[o]+=s:a[++o]=s),a.length<2?l[0]?xa(l[0].x):ba(e):(e=l.length,function(c){for(var u=0,h;u<e;++u)a[(h=l[u]).i]=h.x(c);
return a.join("")})}var sr=180/Math.PI,En={translateX:0,translateY:0,rotate:0,skewX:0,scaleX:1,scaleY:1};function hr(t,e,n,i,r,s){var o,a,l;return(o=Math.sqrt(t*t+e*e))&&(t/=o,e/=o),(l=t*n+e*i)&&(n-=t*l,i-=e*l),(a=Math.sqrt(
n*n+i*i))&&(n/=a,i/=a,l/=a),t*i<e*n&&(t=-t,e=-e,l=-l,o=-o),{translateX:r,translateY:s,rotate:Math.atan2(e,t)*sr,skewX:Math.atan(l)*sr,scaleX:o,scaleY:a}}var Ne;function _a(t){let e=new(typeof DOMMatrix==
"function"?DOMMatrix:WebKitCSSMatrix)(t+"");return e.isIdentity?En:hr(e.a,e.b,e.c,e.d,e.e,e.f)}function Ma(t){return t==null||(Ne||(Ne=document.createElementNS("http://www.w3.org/2000/svg","g")),Ne.setAttribute(
"transform",t),!(t=Ne.transform.baseVal.consolidate()))?En:(t=t.matrix,hr(t.a,t.b,t.c,t.d,t.e,t.f))}function fr(t,e,n,i){function r(c){return c.length?c.pop()+" ":""}function s(c,u,h,f,m,d){if(c!==h||
u!==f){var _=m.push("translate(",null,e,null,n);d.push({i:_-4,x:pt(c,h)},{i:_-2,x:pt(u,f)})}else(h||f)&&m.push("translate("+h+e+f+n)}function o(c,u,h,f){c!==u?(c-u>180?u+=360:u-c>180&&(c+=360),f.push(
{i:h.push(r(h)+"rotate(",null,i)-2,x:pt(c,u)})):u&&h.push(r(h)+"rotate("+u+i)}function a(c,u,h,f){c!==u?f.push({i:h.push(r(h)+"skewX(",null,i)-2,x:pt(c,u)}):u&&h.push(r(h)+"skewX("+u+i)}function l(c,u,h,f,m,d){
if(c!==h||u!==f){var _=m.push(r(m)+"scale(",null,",",null,")");d.push({i:_-4,x:pt(c,h)},{i:_-2,x:pt(u,f)})}else(h!==1||f!==1)&&m.push(r(m)+"scale("+h+","+f+")")}return function(c,u){var h=[],f=[];return c=
t(c),u=t(u),s(c.translateX,c.translateY,u.translateX,u.translateY,h,f),o(c.rotate,u.rotate,h,f),a(c.skewX,u.skewX,h,f),l(c.scaleX,c.scaleY,u.scaleX,u.scaleY,h,f),c=u=null,function(m){for(var d=-1,_=f.
length,M;++d<_;)h[(M=f[d]).i]=M.x(m);return h.join("")}}}var pr=fr(_a,"px, ","px)","deg)"),mr=fr(Ma,", ",")",")"),ka=1e-12;function or(t){return((t=Math.exp(t))+1/t)/2}function Sa(t){return((t=Math.exp(
t))-1/t)/2}function Ta(t){return((t=Math.exp(2*t))-1)/(t+1)}var dr=(function t(e,n,i){function r(s,o){var a=s[0],l=s[1],c=s[2],u=o[0],h=o[1],f=o[2],m=u-a,d=h-l,_=m*m+d*d,M,w;if(_<ka)w=Math.log(f/c)/e,
M=function(W){return[a+W*m,l+W*d,c*Math.exp(e*W*w)]};else{var A=Math.sqrt(_),N=(f*f-c*c+i*_)/(2*c*n*A),$=(f*f-c*c-i*_)/(2*f*n*A),L=Math.log(Math.sqrt(N*N+1)-N),H=Math.log(Math.sqrt($*$+1)-$);w=(H-L)/e,
M=function(W){var Lt=W*w,It=or(L),Nt=c/(n*A)*(It*Ta(e*Lt+L)-Sa(L));return[a+Nt*m,l+Nt*d,c*It/or(e*Lt+L)]}}return M.duration=Math.abs(w)*1e3*e/Math.SQRT2,M}return r.rho=function(s){var o=Math.max(.001,
+s),a=o*o,l=a*a;return t(o,a,l)},r})(Math.SQRT2,2,4);function gr(t){return function(e,n){var i=t((e=Ce(e)).h,(n=Ce(n)).h),r=X(e.s,n.s),s=X(e.l,n.l),o=X(e.opacity,n.opacity);return function(a){return e.
h=i(a),e.s=r(a),e.l=s(a),e.opacity=o(a),e+""}}}var Su=gr(Cn),Tu=gr(X);function yr(t){return function(e,n){var i=t((e=Ae(e)).h,(n=Ae(n)).h),r=X(e.c,n.c),s=X(e.l,n.l),o=X(e.opacity,n.opacity);return function(a){return e.h=i(a),e.c=r(a),e.l=s(a),e.opacity=o(a),e+""}}}var $u=yr(
Cn),Eu=yr(X);function vr(t){return(function e(n){n=+n;function i(r,s){var o=t((r=Ie(r)).h,(s=Ie(s)).h),a=X(r.s,s.s),l=X(r.l,s.l),c=X(r.opacity,s.opacity);return function(u){return r.h=o(u),r.s=a(u),r.
l=l(Math.pow(u,n)),r.opacity=c(u),r+""}}return i.gamma=e,i})(1)}var Ou=vr(Cn),Cu=vr(X);var Ht=0,ae=0,oe=0,br=1e3,ze,le,Re=0,At=0,Fe=0,ce=typeof performance=="object"&&performance.now?performance:Date,xr=typeof window=="object"&&window.requestAnimationFrame?window.requestAnimationFrame.bind(
window):function(t){setTimeout(t,17)};function De(){return At||(xr($a),At=ce.now()+Fe)}function $a(){At=0}function Be(){this._call=this._time=this._next=null}Be.prototype=In.prototype={constructor:Be,
restart:function(t,e,n){if(typeof t!="function")throw new TypeError("callback is not a function");n=(n==null?De():+n)+(e==null?0:+e),!this._next&&le!==this&&(le?le._next=this:ze=this,le=this),this._call=
t,this._time=n,Ln()},stop:function(){this._call&&(this._call=null,this._time=1/0,Ln())}};function In(t,e,n){var i=new Be;return i.restart(t,e,n),i}function Ea(){De(),++Ht;for(var t=ze,e;t;)(e=At-t._time)>=
0&&t._call.call(void 0,e),t=t._next;--Ht}function wr(){At=(Re=ce.now())+Fe,Ht=ae=0;try{Ea()}finally{Ht=0,Ca(),At=0}}function Oa(){var t=ce.now(),e=t-Re;e>br&&(Fe-=e,Re=t)}function Ca(){for(var t,e=ze,
n,i=1/0;e;)e._call?(i>e._time&&(i=e._time),t=e,e=e._next):(n=e._next,e._next=null,e=t?t._next=n:ze=n);le=t,Ln(i)}function Ln(t){if(!Ht){ae&&(ae=clearTimeout(ae));var e=t-At;e>24?(t<1/0&&(ae=setTimeout(
wr,Math.ceil(t-ce.now()-Fe)+1)),oe&&(oe=clearInterval(oe))):(oe||(Re=ce.now(),oe=setInterval(Oa,br)),Ht=1,xr(wr))}}function Nn(t,e,n){var i=new Be;return e=e==null?0:+e,i.restart(r=>{i.stop(),t(r+e)},
e,n),i}function Mr(t){return((t*=2)<=1?t*t*t:(t-=2)*t*t+2)/2}var zn=3,Iu=(function t(e){e=+e;function n(i){return Math.pow(i,e)}return n.exponent=t,n})(zn),Nu=(function t(e){e=+e;function n(i){return 1-Math.
pow(1-i,e)}return n.exponent=t,n})(zn),zu=(function t(e){e=+e;function n(i){return((i*=2)<=1?Math.pow(i,e):2-Math.pow(2-i,e))/2}return n.exponent=t,n})(zn),Aa=Math.PI,Ru=Aa/2;function Pe(t){return(Math.pow(2,-10*t)-.0009765625)*1.0009775171065494}var _r=4/11,Bu=6/11,Fu=8/11,Du=3/4,Pu=9/11,Hu=10/11,Vu=15/16,qu=21/22,Gu=63/64,Xu=1/_r/_r;var Rn=1.70158,Wu=(function t(e){e=+e;function n(i){return(i=+i)*i*(e*(i-1)+i)}return n.overshoot=t,n})(Rn),Yu=(function t(e){e=+e;function n(i){return--i*i*((i+1)*e+i)+1}return n.overshoot=t,n})(Rn),
Ku=(function t(e){e=+e;function n(i){return((i*=2)<1?i*i*((e+1)*i-e):(i-=2)*i*((e+1)*i+e)+2)/2}return n.overshoot=t,n})(Rn),Vt=2*Math.PI,Bn=1,Fn=.3,Uu=(function t(e,n){var i=Math.asin(1/(e=Math.max(1,
e)))*(n/=Vt);function r(s){return e*Pe(- --s)*Math.sin((i-s)/n)}return r.amplitude=function(s){return t(s,n*Vt)},r.period=function(s){return t(e,s)},r})(Bn,Fn),Zu=(function t(e,n){var i=Math.asin(1/(e=
Math.max(1,e)))*(n/=Vt);function r(s){return 1-e*Pe(s=+s)*Math.sin((s+i)/n)}return r.amplitude=function(s){return t(s,n*Vt)},r.period=function(s){return t(e,s)},r})(Bn,Fn),Qu=(function t(e,n){var i=Math.
asin(1/(e=Math.max(1,e)))*(n/=Vt);function r(s){return((s=s*2-1)<0?e*Pe(-s)*Math.sin((i-s)/n):2-e*Pe(s)*Math.sin((i+s)/n))/2}return r.amplitude=function(s){return t(s,n*Vt)},r.period=function(s){return t(
e,s)},r})(Bn,Fn);var La=ee("start","end","cancel","interrupt"),Ia=[],Tr=0,kr=1,Dn=2,He=3,Sr=4,Pn=5,Ve=6;function qe(t,e,n,i,r,s){var o=t.__transition;if(!o)t.__transition={};else if(n in o)return;Na(t,n,{name:e,index:i,
group:r,on:La,tween:Ia,time:s.time,delay:s.delay,duration:s.duration,ease:s.ease,timer:null,state:Tr})}function Hn(t,e){var n=et(t,e);if(n.state>Tr)throw new Error("too late; already scheduled");return n}
function at(t,e){var n=et(t,e);if(n.state>He)throw new Error("too late; already running");return n}function et(t,e){var n=t.__transition;if(!n||!(n=n[e]))throw new Error("transition not found");return n}
function Na(t,e,n){var i=t.__transition,r;i[e]=n,n.timer=In(s,0,n.time);function s(c){n.state=kr,n.timer.restart(o,n.delay,n.time),n.delay<=c&&o(c-n.delay)}function o(c){var u,h,f,m;if(n.state!==kr)return l();
for(u in i)if(m=i[u],m.name===n.name){if(m.state===He)return Nn(o);m.state===Sr?(m.state=Ve,m.timer.stop(),m.on.call("interrupt",t,t.__data__,m.index,m.group),delete i[u]):+u<e&&(m.state=Ve,m.timer.stop(),
m.on.call("cancel",t,t.__data__,m.index,m.group),delete i[u])}if(Nn(function(){n.state===He&&(n.state=Sr,n.timer.restart(a,n.delay,n.time),a(c))}),n.state=Dn,n.on.call("start",t,t.__data__,n.index,n.group),
n.state===Dn){for(n.state=He,r=new Array(f=n.tween.length),u=0,h=-1;u<f;++u)(m=n.tween[u].value.call(t,t.__data__,n.index,n.group))&&(r[++h]=m);r.length=h+1}}function a(c){for(var u=c<n.duration?n.ease.
call(null,c/n.duration):(n.timer.restart(l),n.state=Pn,1),h=-1,f=r.length;++h<f;)r[h].call(t,u);n.state===Pn&&(n.on.call("end",t,t.__data__,n.index,n.group),l())}function l(){n.state=Ve,n.timer.stop(),
delete i[e];for(var c in i)return;delete t.__transition}}function ue(t,e){var n=t.__transition,i,r,s=!0,o;if(n){e=e==null?null:e+"";for(o in n){if((i=n[o]).name!==e){s=!1;continue}r=i.state>Dn&&i.state<
Pn,i.state=Ve,i.timer.stop(),i.on.call(r?"interrupt":"cancel",t,t.__data__,i.index,i.group),delete n[o]}s&&delete t.__transition}}function za(t){return this.each(function(){ue(this,t)})}function Ra(t,e){
var n,i;return function(){var r=at(this,t),s=r.tween;if(s!==n){i=n=s;for(var o=0,a=i.length;o<a;++o)if(i[o].name===e){i=i.slice(),i.splice(o,1);break}}r.tween=i}}function Ba(t,e,n){var i,r;if(typeof n!=
"function")throw new Error;return function(){var s=at(this,t),o=s.tween;if(o!==i){r=(i=o).slice();for(var a={name:e,value:n},l=0,c=r.length;l<c;++l)if(r[l].name===e){r[l]=a;break}l===c&&r.push(a)}s.tween=
r}}function Fa(t,e){var n=this._id;if(t+="",arguments.length<2){for(var i=et(this.node(),n).tween,r=0,s=i.length,o;r<s;++r)if((o=i[r]).name===t)return o.value;return null}return this.each((e==null?Ra:
Ba)(n,t,e))}function Vn(t,e,n){var i=t._id;return t.each(function(){var r=at(this,i);(r.value||(r.value={}))[e]=n.apply(this,arguments)}),function(r){return et(r,i).value[e]}}function $r(t,e){var n;return(typeof e==
"number"?pt:e instanceof Ct?An:(n=Ct(e))?(e=n,An):ur)(t,e)}function Da(t){return function(){this.removeAttribute(t)}}function Pa(t){return function(){this.removeAttributeNS(t.space,t.local)}}function Ha(t,e,n){
var i,r=n+"",s;return function(){var o=this.getAttribute(t);return o===r?null:o===i?s:s=e(i=o,n)}}function Va(t,e,n){var i,r=n+"",s;return function(){var o=this.getAttributeNS(t.space,t.local);return o===
r?null:o===i?s:s=e(i=o,n)}}function qa(t,e,n){var i,r,s;return function(){var o,a=n(this),l;return a==null?void this.removeAttribute(t):(o=this.getAttribute(t),l=a+"",o===l?null:o===i&&l===r?s:(r=l,s=
e(i=o,a)))}}function Ga(t,e,n){var i,r,s;return function(){var o,a=n(this),l;return a==null?void this.removeAttributeNS(t.space,t.local):(o=this.getAttributeNS(t.space,t.local),l=a+"",o===l?null:o===i&&
l===r?s:(r=l,s=e(i=o,a)))}}function Xa(t,e){var n=te(t),i=n==="transform"?mr:$r;return this.attrTween(t,typeof e=="function"?(n.local?Ga:qa)(n,i,Vn(this,"attr."+t,e)):e==null?(n.local?Pa:Da)(n):(n.local?
Va:Ha)(n,i,e))}function Wa(t,e){return function(n){this.setAttribute(t,e.call(this,n))}}function Ya(t,e){return function(n){this.setAttributeNS(t.space,t.local,e.call(this,n))}}function Ka(t,e){var n,
i;function r(){var s=e.apply(this,arguments);return s!==i&&(n=(i=s)&&Ya(t,s)),n}return r._value=e,r}function Ua(t,e){var n,i;function r(){var s=e.apply(this,arguments);return s!==i&&(n=(i=s)&&Wa(t,s)),
n}return r._value=e,r}function Za(t,e){var n="attr."+t;if(arguments.length<2)return(n=this.tween(n))&&n._value;if(e==null)return this.tween(n,null);if(typeof e!="function")throw new Error;var i=te(t);
return this.tween(n,(i.local?Ka:Ua)(i,e))}function Qa(t,e){return function(){Hn(this,t).delay=+e.apply(this,arguments)}}function Ja(t,e){return e=+e,function(){Hn(this,t).delay=e}}function ja(t){var e=this.
_id;return arguments.length?this.each((typeof t=="function"?Qa:Ja)(e,t)):et(this.node(),e).delay}function tl(t,e){return function(){at(this,t).duration=+e.apply(this,arguments)}}function el(t,e){return e=
+e,function(){at(this,t).duration=e}}function nl(t){var e=this._id;return arguments.length?this.each((typeof t=="function"?tl:el)(e,t)):et(this.node(),e).duration}function il(t,e){if(typeof e!="functi\
on")throw new Error;return function(){at(this,t).ease=e}}function rl(t){var e=this._id;return arguments.length?this.each(il(e,t)):et(this.node(),e).ease}function sl(t,e){return function(){var n=e.apply(
this,arguments);if(typeof n!="function")throw new Error;at(this,t).ease=n}}function ol(t){if(typeof t!="function")throw new Error;return this.each(sl(this._id,t))}function al(t){typeof t!="function"&&
(t=fn(t));for(var e=this._groups,n=e.length,i=new Array(n),r=0;r<n;++r)for(var s=e[r],o=s.length,a=i[r]=[],l,c=0;c<o;++c)(l=s[c])&&t.call(l,l.__data__,c,s)&&a.push(l);return new dt(i,this._parents,this.
_name,this._id)}function ll(t){if(t._id!==this._id)throw new Error;for(var e=this._groups,n=t._groups,i=e.length,r=n.length,s=Math.min(i,r),o=new Array(i),a=0;a<s;++a)for(var l=e[a],c=n[a],u=l.length,
h=o[a]=new Array(u),f,m=0;m<u;++m)(f=l[m]||c[m])&&(h[m]=f);for(;a<i;++a)o[a]=e[a];return new dt(o,this._parents,this._name,this._id)}function cl(t){return(t+"").trim().split(/^|\s+/).every(function(e){
var n=e.indexOf(".");return n>=0&&(e=e.slice(0,n)),!e||e==="start"})}function ul(t,e,n){var i,r,s=cl(e)?Hn:at;return function(){var o=s(this,t),a=o.on;a!==i&&(r=(i=a).copy()).on(e,n),o.on=r}}function hl(t,e){
var n=this._id;return arguments.length<2?et(this.node(),n).on.on(t):this.each(ul(n,t,e))}function fl(t){return function(){var e=this.parentNode;for(var n in this.__transition)if(+n!==t)return;e&&e.removeChild(
this)}}function pl(){return this.on("end.remove",fl(this._id))}function ml(t){var e=this._name,n=this._id;typeof t!="function"&&(t=_e(t));for(var i=this._groups,r=i.length,s=new Array(r),o=0;o<r;++o)for(var a=i[o],
l=a.length,c=s[o]=new Array(l),u,h,f=0;f<l;++f)(u=a[f])&&(h=t.call(u,u.__data__,f,a))&&("__data__"in u&&(h.__data__=u.__data__),c[f]=h,qe(c[f],e,n,f,c,et(u,n)));return new dt(s,this._parents,e,n)}function dl(t){
var e=this._name,n=this._id;typeof t!="function"&&(t=hn(t));for(var i=this._groups,r=i.length,s=[],o=[],a=0;a<r;++a)for(var l=i[a],c=l.length,u,h=0;h<c;++h)if(u=l[h]){for(var f=t.call(u,u.__data__,h,l),
m,d=et(u,n),_=0,M=f.length;_<M;++_)(m=f[_])&&qe(m,e,n,_,f,d);s.push(f),o.push(u)}return new dt(s,o,e,n)}var gl=St.prototype.constructor;function yl(){return new gl(this._groups,this._parents)}function vl(t,e){
var n,i,r;return function(){var s=kt(this,t),o=(this.style.removeProperty(t),kt(this,t));return s===o?null:s===n&&o===i?r:r=e(n=s,i=o)}}function Er(t){return function(){this.style.removeProperty(t)}}function wl(t,e,n){
var i,r=n+"",s;return function(){var o=kt(this,t);return o===r?null:o===i?s:s=e(i=o,n)}}function bl(t,e,n){var i,r,s;return function(){var o=kt(this,t),a=n(this),l=a+"";return a==null&&(l=a=(this.style.
removeProperty(t),kt(this,t))),o===l?null:o===i&&l===r?s:(r=l,s=e(i=o,a))}}function xl(t,e){var n,i,r,s="style."+e,o="end."+s,a;return function(){var l=at(this,t),c=l.on,u=l.value[s]==null?a||(a=Er(e)):
void 0;(c!==n||r!==u)&&(i=(n=c).copy()).on(o,r=u),l.on=i}}function _l(t,e,n){var i=(t+="")=="transform"?pr:$r;return e==null?this.styleTween(t,vl(t,i)).on("end.style."+t,Er(t)):typeof e=="function"?this.
styleTween(t,bl(t,i,Vn(this,"style."+t,e))).each(xl(this._id,t)):this.styleTween(t,wl(t,i,e),n).on("end.style."+t,null)}function Ml(t,e,n){return function(i){this.style.setProperty(t,e.call(this,i),n)}}
function kl(t,e,n){var i,r;function s(){var o=e.apply(this,arguments);return o!==r&&(i=(r=o)&&Ml(t,o,n)),i}return s._value=e,s}function Sl(t,e,n){var i="style."+(t+="");if(arguments.length<2)return(i=
this.tween(i))&&i._value;if(e==null)return this.tween(i,null);if(typeof e!="function")throw new Error;return this.tween(i,kl(t,e,n??""))}function Tl(t){return function(){this.textContent=t}}function $l(t){
return function(){var e=t(this);this.textContent=e??""}}function El(t){return this.tween("text",typeof t=="function"?$l(Vn(this,"text",t)):Tl(t==null?"":t+""))}function Ol(t){return function(e){this.textContent=
t.call(this,e)}}function Cl(t){var e,n;function i(){var r=t.apply(this,arguments);return r!==n&&(e=(n=r)&&Ol(r)),e}return i._value=t,i}function Al(t){var e="text";if(arguments.length<1)return(e=this.tween(
e))&&e._value;if(t==null)return this.tween(e,null);if(typeof t!="function")throw new Error;return this.tween(e,Cl(t))}function Ll(){for(var t=this._name,e=this._id,n=Or(),i=this._groups,r=i.length,s=0;s<
r;++s)for(var o=i[s],a=o.length,l,c=0;c<a;++c)if(l=o[c]){var u=et(l,e);qe(l,t,n,c,o,{time:u.time+u.delay+u.duration,delay:0,duration:u.duration,ease:u.ease})}return new dt(i,this._parents,t,n)}function Il(){
var t,e,n=this,i=n._id,r=n.size();return new Promise(function(s,o){var a={value:o},l={value:function(){--r===0&&s()}};n.each(function(){var c=at(this,i),u=c.on;u!==t&&(e=(t=u).copy(),e._.cancel.push(a),
e._.interrupt.push(a),e._.end.push(l)),c.on=e}),r===0&&s()})}var Nl=0;function dt(t,e,n,i){this._groups=t,this._parents=e,this._name=n,this._id=i}function zl(t){return St().transition(t)}function Or(){
return++Nl}var mt=St.prototype;dt.prototype=zl.prototype={constructor:dt,select:ml,selectAll:dl,selectChild:mt.selectChild,selectChildren:mt.selectChildren,filter:al,merge:ll,selection:yl,transition:Ll,
call:mt.call,nodes:mt.nodes,node:mt.node,size:mt.size,empty:mt.empty,each:mt.each,on:hl,attr:Xa,attrTween:Za,style:_l,styleTween:Sl,text:El,textTween:Al,remove:pl,tween:Fa,delay:ja,duration:nl,ease:rl,
easeVarying:ol,end:Il,[Symbol.iterator]:mt[Symbol.iterator]};var Rl={time:null,delay:0,duration:250,ease:Mr};function Bl(t,e){for(var n;!(n=t.__transition)||!(n=n[e]);)if(!(t=t.parentNode))throw new Error(
`transition ${e} not found`);return n}function Fl(t){var e,n;t instanceof dt?(e=t._id,t=t._name):(e=Or(),(n=Rl).time=De(),t=t==null?null:t+"");for(var i=this._groups,r=i.length,s=0;s<r;++s)for(var o=i[s],
a=o.length,l,c=0;c<a;++c)(l=o[c])&&qe(l,t,e,c,o,n||Bl(l,e));return new dt(i,this._parents,t,e)}St.prototype.interrupt=za;St.prototype.transition=Fl;var Ge=t=>()=>t;function Dl(t,{sourceEvent:e,target:n,transform:i,dispatch:r}){Object.defineProperties(this,{type:{value:t,enumerable:!0,configurable:!0},sourceEvent:{value:e,enumerable:!0,configurable:!0},
target:{value:n,enumerable:!0,configurable:!0},transform:{value:i,enumerable:!0,configurable:!0},_:{value:r}})}function gt(t,e,n){this.k=t,this.x=e,this.y=n}gt.prototype={constructor:gt,scale:function(t){
return t===1?this:new gt(this.k*t,this.x,this.y)},translate:function(t,e){return t===0&e===0?this:new gt(this.k,this.x+this.k*t,this.y+this.k*e)},apply:function(t){return[t[0]*this.k+this.x,t[1]*this.
k+this.y]},applyX:function(t){return t*this.k+this.x},applyY:function(t){return t*this.k+this.y},invert:function(t){return[(t[0]-this.x)/this.k,(t[1]-this.y)/this.k]},invertX:function(t){return(t-this.
x)/this.k},invertY:function(t){return(t-this.y)/this.k},rescaleX:function(t){return t.copy().domain(t.range().map(this.invertX,this).map(t.invert,t))},rescaleY:function(t){return t.copy().domain(t.range().
map(this.invertY,this).map(t.invert,t))},toString:function(){return"translate("+this.x+","+this.y+") scale("+this.k+")"}};var fe=new gt(1,0,0);Xe.prototype=gt.prototype;function Xe(t){for(;!t.__zoom;)
if(!(t=t.parentNode))return fe;return t.__zoom}function qn(t){t.stopImmediatePropagation()}function he(t){t.preventDefault(),t.stopImmediatePropagation()}function Pl(t){return(!t.ctrlKey||t.type==="wh\
eel")&&!t.button}function Hl(){var t=this;return t instanceof SVGElement?(t=t.ownerSVGElement||t,t.hasAttribute("viewBox")?(t=t.viewBox.baseVal,[[t.x,t.y],[t.x+t.width,t.y+t.height]]):[[0,0],[t.width.
baseVal.value,t.height.baseVal.value]]):[[0,0],[t.clientWidth,t.clientHeight]]}function Cr(){return this.__zoom||fe}function Vl(t){return-t.deltaY*(t.deltaMode===1?.05:t.deltaMode?1:.002)*(t.ctrlKey?10:
1)}function ql(){return navigator.maxTouchPoints||"ontouchstart"in this}function Gl(t,e,n){var i=t.invertX(e[0][0])-n[0][0],r=t.invertX(e[1][0])-n[1][0],s=t.invertY(e[0][1])-n[0][1],o=t.invertY(e[1][1])-
n[1][1];return t.translate(r>i?(i+r)/2:Math.min(0,i)||Math.max(0,r),o>s?(s+o)/2:Math.min(0,s)||Math.max(0,o))}function Ar(){var t=Pl,e=Hl,n=Gl,i=Vl,r=ql,s=[0,1/0],o=[[-1/0,-1/0],[1/0,1/0]],a=250,l=dr,
c=ee("start","zoom","end"),u,h,f,m=500,d=150,_=0,M=10;function w(p){p.property("__zoom",Cr).on("wheel.zoom",Lt,{passive:!1}).on("mousedown.zoom",It).on("dblclick.zoom",Nt).filter(r).on("touchstart.zoo\
m",Ir).on("touchmove.zoom",Nr).on("touchend.zoom touchcancel.zoom",zr).style("-webkit-tap-highlight-color","rgba(0,0,0,0)")}w.transform=function(p,b,g,x){var k=p.selection?p.selection():p;k.property("\
__zoom",Cr),p!==k?L(p,b,g,x):k.interrupt().each(function(){H(this,arguments).event(x).start().zoom(null,typeof b=="function"?b.apply(this,arguments):b).end()})},w.scaleBy=function(p,b,g,x){w.scaleTo(p,
function(){var k=this.__zoom.k,S=typeof b=="function"?b.apply(this,arguments):b;return k*S},g,x)},w.scaleTo=function(p,b,g,x){w.transform(p,function(){var k=e.apply(this,arguments),S=this.__zoom,T=g==
null?$(k):typeof g=="function"?g.apply(this,arguments):g,C=S.invert(T),z=typeof b=="function"?b.apply(this,arguments):b;return n(N(A(S,z),T,C),k,o)},g,x)},w.translateBy=function(p,b,g,x){w.transform(p,
function(){return n(this.__zoom.translate(typeof b=="function"?b.apply(this,arguments):b,typeof g=="function"?g.apply(this,arguments):g),e.apply(this,arguments),o)},null,x)},w.translateTo=function(p,b,g,x,k){
w.transform(p,function(){var S=e.apply(this,arguments),T=this.__zoom,C=x==null?$(S):typeof x=="function"?x.apply(this,arguments):x;return n(fe.translate(C[0],C[1]).scale(T.k).translate(typeof b=="func\
tion"?-b.apply(this,arguments):-b,typeof g=="function"?-g.apply(this,arguments):-g),S,o)},x,k)};function A(p,b){return b=Math.max(s[0],Math.min(s[1],b)),b===p.k?p:new gt(b,p.x,p.y)}function N(p,b,g){var x=b[0]-
g[0]*p.k,k=b[1]-g[1]*p.k;return x===p.x&&k===p.y?p:new gt(p.k,x,k)}function $(p){return[(+p[0][0]+ +p[1][0])/2,(+p[0][1]+ +p[1][1])/2]}function L(p,b,g,x){p.on("start.zoom",function(){H(this,arguments).
event(x).start()}).on("interrupt.zoom end.zoom",function(){H(this,arguments).event(x).end()}).tween("zoom",function(){var k=this,S=arguments,T=H(k,S).event(x),C=e.apply(k,S),z=g==null?$(C):typeof g=="\
function"?g.apply(k,S):g,nt=Math.max(C[1][0]-C[0][0],C[1][1]-C[0][1]),D=k.__zoom,K=typeof b=="function"?b.apply(k,S):b,lt=l(D.invert(z).concat(nt/D.k),K.invert(z).concat(nt/K.k));return function(U){if(U===
1)U=K;else{var ct=lt(U),Ue=nt/ct[2];U=new gt(Ue,z[0]-ct[0]*Ue,z[1]-ct[1]*Ue)}T.zoom(null,U)}})}function H(p,b,g){return!g&&p.__zooming||new W(p,b)}function W(p,b){this.that=p,this.args=b,this.active=0,
this.sourceEvent=null,this.extent=e.apply(p,b),this.taps=0}W.prototype={event:function(p){return p&&(this.sourceEvent=p),this},start:function(){return++this.active===1&&(this.that.__zooming=this,this.
emit("start")),this},zoom:function(p,b){return this.mouse&&p!=="mouse"&&(this.mouse[1]=b.invert(this.mouse[0])),this.touch0&&p!=="touch"&&(this.touch0[1]=b.invert(this.touch0[0])),this.touch1&&p!=="to\
uch"&&(this.touch1[1]=b.invert(this.touch1[0])),this.that.__zoom=b,this.emit("zoom"),this},end:function(){return--this.active===0&&(delete this.that.__zooming,this.emit("end")),this},emit:function(p){
var b=J(this.that).datum();c.call(p,this.that,new Dl(p,{sourceEvent:this.sourceEvent,target:w,transform:this.that.__zoom,dispatch:c}),b)}};function Lt(p,...b){if(!t.apply(this,arguments))return;var g=H(
this,b).event(p),x=this.__zoom,k=Math.max(s[0],Math.min(s[1],x.k*Math.pow(2,i.apply(this,arguments)))),S=j(p);if(g.wheel)(g.mouse[0][0]!==S[0]||g.mouse[0][1]!==S[1])&&(g.mouse[1]=x.invert(g.mouse[0]=S)),
clearTimeout(g.wheel);else{if(x.k===k)return;g.mouse=[S,x.invert(S)],ue(this),g.start()}he(p),g.wheel=setTimeout(T,d),g.zoom("mouse",n(N(A(x,k),g.mouse[0],g.mouse[1]),g.extent,o));function T(){g.wheel=
null,g.end()}}function It(p,...b){if(f||!t.apply(this,arguments))return;var g=p.currentTarget,x=H(this,b,!0).event(p),k=J(p.view).on("mousemove.zoom",z,!0).on("mouseup.zoom",nt,!0),S=j(p,g),T=p.clientX,
C=p.clientY;Ni(p.view),qn(p),x.mouse=[S,this.__zoom.invert(S)],ue(this),x.start();function z(D){if(he(D),!x.moved){var K=D.clientX-T,lt=D.clientY-C;x.moved=K*K+lt*lt>_}x.event(D).zoom("mouse",n(N(x.that.
__zoom,x.mouse[0]=j(D,g),x.mouse[1]),x.extent,o))}function nt(D){k.on("mousemove.zoom mouseup.zoom",null),zi(D.view,x.moved),he(D),x.event(D).end()}}function Nt(p,...b){if(t.apply(this,arguments)){var g=this.
__zoom,x=j(p.changedTouches?p.changedTouches[0]:p,this),k=g.invert(x),S=g.k*(p.shiftKey?.5:2),T=n(N(A(g,S),x,k),e.apply(this,b),o);he(p),a>0?J(this).transition().duration(a).call(L,T,x,p):J(this).call(
w.transform,T,x,p)}}function Ir(p,...b){if(t.apply(this,arguments)){var g=p.touches,x=g.length,k=H(this,b,p.changedTouches.length===x).event(p),S,T,C,z;for(qn(p),T=0;T<x;++T)C=g[T],z=j(C,this),z=[z,this.
__zoom.invert(z),C.identifier],k.touch0?!k.touch1&&k.touch0[2]!==z[2]&&(k.touch1=z,k.taps=0):(k.touch0=z,S=!0,k.taps=1+!!u);u&&(u=clearTimeout(u)),S&&(k.taps<2&&(h=z[0],u=setTimeout(function(){u=null},
m)),ue(this),k.start())}}function Nr(p,...b){if(this.__zooming){var g=H(this,b).event(p),x=p.changedTouches,k=x.length,S,T,C,z;for(he(p),S=0;S<k;++S)T=x[S],C=j(T,this),g.touch0&&g.touch0[2]===T.identifier?
g.touch0[0]=C:g.touch1&&g.touch1[2]===T.identifier&&(g.touch1[0]=C);if(T=g.that.__zoom,g.touch1){var nt=g.touch0[0],D=g.touch0[1],K=g.touch1[0],lt=g.touch1[1],U=(U=K[0]-nt[0])*U+(U=K[1]-nt[1])*U,ct=(ct=
lt[0]-D[0])*ct+(ct=lt[1]-D[1])*ct;T=A(T,Math.sqrt(U/ct)),C=[(nt[0]+K[0])/2,(nt[1]+K[1])/2],z=[(D[0]+lt[0])/2,(D[1]+lt[1])/2]}else if(g.touch0)C=g.touch0[0],z=g.touch0[1];else return;g.zoom("touch",n(N(
T,C,z),g.extent,o))}}function zr(p,...b){if(this.__zooming){var g=H(this,b).event(p),x=p.changedTouches,k=x.length,S,T;for(qn(p),f&&clearTimeout(f),f=setTimeout(function(){f=null},m),S=0;S<k;++S)T=x[S],
g.touch0&&g.touch0[2]===T.identifier?delete g.touch0:g.touch1&&g.touch1[2]===T.identifier&&delete g.touch1;if(g.touch1&&!g.touch0&&(g.touch0=g.touch1,delete g.touch1),g.touch0)g.touch0[1]=this.__zoom.
invert(g.touch0[0]);else if(g.end(),g.taps===2&&(T=j(T,this),Math.hypot(h[0]-T[0],h[1]-T[1])<M)){var C=J(this).on("dblclick.zoom");C&&C.apply(this,arguments)}}}return w.wheelDelta=function(p){return arguments.
length?(i=typeof p=="function"?p:Ge(+p),w):i},w.filter=function(p){return arguments.length?(t=typeof p=="function"?p:Ge(!!p),w):t},w.touchable=function(p){return arguments.length?(r=typeof p=="functio\
n"?p:Ge(!!p),w):r},w.extent=function(p){return arguments.length?(e=typeof p=="function"?p:Ge([[+p[0][0],+p[0][1]],[+p[1][0],+p[1][1]]]),w):e},w.scaleExtent=function(p){return arguments.length?(s[0]=+p[0],
s[1]=+p[1],w):[s[0],s[1]]},w.translateExtent=function(p){return arguments.length?(o[0][0]=+p[0][0],o[1][0]=+p[1][0],o[0][1]=+p[0][1],o[1][1]=+p[1][1],w):[[o[0][0],o[0][1]],[o[1][0],o[1][1]]]},w.constrain=
function(p){return arguments.length?(n=p,w):n},w.duration=function(p){return arguments.length?(a=+p,w):a},w.interpolate=function(p){return arguments.length?(l=p,w):l},w.on=function(){var p=c.on.apply(
c,arguments);return p===c?w:p},w.clickDistance=function(p){return arguments.length?(_=(p=+p)*p,w):Math.sqrt(_)},w.tapDistance=function(p){return arguments.length?(M=+p,w):M},w}var Lr=30,We=class{element=v("svg",{class:"canvas",tabindex:0,role:"application"});bars=[y("div",{class:"bar across"}),y("div",{class:"bar down"})];onMove=()=>{};target=J(this.element);zoom=Ar().scaleExtent(
[.1,4]).clickDistance(4).extent(()=>[[0,0],this.size]).filter(e=>e.type==="wheel"?e.ctrlKey||e.metaKey:!e.button).wheelDelta(e=>-V(e.deltaY*(e.deltaMode?Lr:1),-25,25)/100).on("zoom",e=>this.moved(e.transform));size=[
800,600];constructor(){this.target.call(this.zoom).on("dblclick.zoom",null),this.element.addEventListener("wheel",e=>this.scroll(e),{passive:!1})}measure(){let{width:e,height:n}=this.element.getBoundingClientRect();
e&&n&&(this.size=[Math.max(e,240),n])}hold(e,n,i){this.zoom.translateExtent([[0,0],[e,n]]),i&&this.target.call(this.zoom.transform,fe.scale(i)),this.target.call(this.zoom.translateBy,0,0)}zoomBy(e){this.
target.call(this.zoom.scaleBy,e)}fit(){let[,[e,n]]=this.zoom.translateExtent();this.hold(e,n,Math.min(1,this.size[0]/e,this.size[1]/n))}reveal(e,n=24,i=24){let{x:r,y:s,k:o}=Xe(this.element),a=(u,h,f,m)=>V(
0,f-u,m-u-h),l=a(e.x+r/o,e.width,n,this.size[0]/o-24),c=a(e.y+s/o,e.height,i,this.size[1]/o-24);(l||c)&&this.target.call(this.zoom.translateBy,l,c)}moved(e){this.onMove(e),this.bars.forEach((n,i)=>{let r=this.
zoom.translateExtent()[1][i]*e.k;n.hidden=r<=this.size[i]+16,n.style.setProperty("--start",`${-100*(i?e.y:e.x)/r}%`),n.style.setProperty("--length",`${100*this.size[i]/r}%`)})}scroll(e){if(e.preventDefault(),
e.ctrlKey||e.metaKey)return;let n=-(e.deltaMode?Lr:1)/Xe(this.element).k,[i,r]=e.shiftKey?[e.deltaX||e.deltaY,0]:[e.deltaX,e.deltaY];this.target.call(this.zoom.translateBy,i*n,r*n)}};var Ye=1.3,Xl={ArrowLeft:[-1,0],ArrowRight:[1,0],ArrowUp:[0,-1],ArrowDown:[0,1]},Ke=class{explorer;viewport=new We;diagram=new we(this.viewport,this);matrix=new Me(this.viewport,this);panel=new ke(this,
(e,n)=>this.openFile(e,n));view=this.diagram;drawn;activePath="";openedPath="";trail=y("nav",{"aria-label":"Where you are"});heatKey=y("div",{class:"heat-legend",role:"note"});status=y("span",{class:"\
status"});showAll=y("button",{class:"link",click:()=>this.select(void 0)},"Show all");spoken=y("span",{class:"spoken","aria-live":"polite"});tabs=new Map([[this.diagram,y("button",{click:()=>this.switchTo(
this.diagram)},"Map")],[this.matrix,y("button",{click:()=>this.switchTo(this.matrix)},"Matrix")]]);isByChange=!1;colouring=y("button",{title:"Colour by change (C)",click:()=>this.switchColours()},"Cha\
nges");query=y("input",{type:"search",placeholder:"Find a file or subsystem","aria-label":"Find a file or subsystem",spellcheck:!1,input:()=>this.showPanel()});density=y("select",{"aria-label":"Arrows",
change:()=>this.render()},y("option",{value:"main"},"Main arrows"),y("option",{value:"wrong"},"Red arrows"),y("option",{value:"all"},"All arrows"));constructor(e){this.explorer=new be(e);let n=this.viewport.
element,i=(o,a,l)=>y("button",{title:a,"aria-label":a,click:l},o),r=[i("\u2212","Zoom out",()=>this.viewport.zoomBy(1/Ye)),i("+","Zoom in",()=>this.viewport.zoomBy(Ye)),i("Fit","Fit to the window",()=>this.
viewport.fit())];document.body.append(y("header",{},this.trail,y("div",{class:"joined tabs"},[...this.tabs.values()]),y("div",{class:"joined tabs"},this.colouring),this.query),y("main",{},y("div",{class:"\
stage"},n,this.viewport.bars),this.heatKey,y("footer",{},this.status,this.showAll,this.density,y("div",{class:"joined"},r))),this.panel.element,this.spoken),n.setAttribute("aria-label","The map. Arrow\
 keys move, Enter opens, and Escape goes back."),n.addEventListener("click",({target:o})=>{o.closest(".box, .arrow, .name")||this.select(void 0)}),addEventListener("keydown",o=>this.press(o)&&o.preventDefault());
let s=()=>{this.viewport.measure();let[o,a]=this.viewport.size;this.explorer.resize(V(8*Math.round(o*a/13e4),24,80)),this.render()};s(),new ResizeObserver(s).observe(n.parentElement)}receive(e){if(e.type===
"map"){let n=!this.explorer.model.file(this.activePath);this.explorer.load(e.map),n&&!this.explorer.selection&&this.follow(),this.render()}else if(e.type==="focus"){let n=e.path!==this.activePath&&e.path!==
this.openedPath;this.activePath=e.path,n&&this.follow(),this.render(n)}}select(e){this.explorer.select(e),this.moved()}open(e){e.kind!=="file"?this.explorer.open(e):this.explorer.scenes.length===1&&this.
explorer.reveal(e),e.kind==="file"&&this.openFile(e.files[0],1),this.moved()}reveal(e){this.explorer.reveal(e),this.moved()}follow(){let{model:e}=this.explorer,n=e.file(this.activePath);this.openedPath=
"",n&&this.explorer.follow(e.thingOf(n))}openFile(e,n){this.openedPath=e.path,Wn(e.path,n)}switchTo(e){this.view=e,this.render(!0)}switchColours(){this.isByChange=!this.isByChange,this.render()}leaveTo(e){
this.explorer.leaveTo(e),this.moved()}moved(){this.query.value="",this.render(!0)}render(e=!1){let{model:n,scene:i,scenes:r,selection:s}=this.explorer,{view:o,drawn:a}=this,[l,c]=[r.map(m=>m.opened?.id).
join(),this.viewport.size.join()],u=o!==a?.view||l!==a.place||c!==a.size;(u||i!==a?.scene)&&(o.draw(n,i,u),this.drawn={view:o,scene:i,place:l,size:c},this.showToolbar());let h={selection:s,active:n.file(
this.activePath),density:this.density.value},f=o.mark(h);document.body.classList.toggle("by-change",this.isByChange&&n.data.since!==""),this.colouring.setAttribute("aria-pressed",String(this.isByChange)),
this.heatKey.hidden=!this.isByChange,q(this.heatKey,gi(n,o===this.matrix)),this.showAll.hidden=!s||o===this.matrix,this.density.hidden=!!s||o===this.matrix,q(this.status,i.rows.length?f:"There are onl\
y tests here, and tests have no layers."),s&&e&&o.scrollTo(s),e&&q(this.spoken,s&&(P(s)?vt(n,s):s.label)),this.showPanel()}showToolbar(){let{model:e,scenes:n}=this.explorer;document.title=`${ut(e.data.
name)}: Archline map`;let i=n.map(({opened:r},s)=>{let o={"aria-current":s===n.length-1,click:()=>this.leaveTo(s)};return y("button",o,r?.label??e.data.name)});q(this.trail,i);for(let[r,s]of this.tabs)
s.setAttribute("aria-pressed",String(r===this.view))}showPanel(){let{model:e,scene:n,selection:i}=this.explorer,r=this.query.value.trim();r?this.panel.showMatches(e,r,Li(e,r)):this.panel.show(e,n,i,this.
view===this.matrix,this.isByChange)}press({key:e,target:n,ctrlKey:i,metaKey:r,altKey:s}){if(i||r||s||n===this.density)return!1;let{selection:o,scenes:a}=this.explorer,l=this.viewport.element,c=Xl[e];if(e===
"Escape"||e==="Backspace"&&n!==this.query)this.query.value||n===this.query?this.moved():o&&e==="Escape"?this.select(void 0):a.length>1&&this.leaveTo(a.length-2),l.focus();else if(c?.[1]&&(n===this.query||
this.panel.element.contains(n))){let u=[this.query,...this.panel.element.querySelectorAll("button:not([hidden])")];u[u.indexOf(n)+c[1]]?.focus()}else if(n===this.query){if(e!=="Enter"||!this.query.value.
trim())return!1;this.panel.element.querySelector("button")?.click(),this.query.value||l.focus()}else if(c)this.select(this.view.step(o,...c)??o),l.focus();else if(e==="Enter"&&o&&!(n instanceof HTMLButtonElement))
P(o)?this.panel.element.querySelector(".import")?.focus():this.open(o);else if(e==="/")this.query.select();else if(e.toLowerCase()==="m")this.switchTo(this.view===this.matrix?this.diagram:this.matrix);else if(e.
toLowerCase()==="c")this.switchColours();else if(e==="+"||e==="=")this.viewport.zoomBy(Ye);else if(e==="-")this.viewport.zoomBy(1/Ye);else if(e==="0")this.viewport.fit();else return!1;return!0}};var Wl=new Ke(JSON.parse(document.getElementById("map-data").textContent));Yn(t=>Wl.receive(t));})();
/*! d3-color, d3-dispatch, d3-drag, d3-interpolate, d3-selection, d3-timer, d3-transition, d3-zoom

Copyright 2010-2026 Mike Bostock

Permission to use, copy, modify, and/or distribute this software for any purpose
with or without fee is hereby granted, provided that the above copyright notice
and this permission notice appear in all copies.

THE SOFTWARE IS PROVIDED "AS IS" AND THE AUTHOR DISCLAIMS ALL WARRANTIES WITH
REGARD TO THIS SOFTWARE INCLUDING ALL IMPLIED WARRANTIES OF MERCHANTABILITY AND
FITNESS. IN NO EVENT SHALL THE AUTHOR BE LIABLE FOR ANY SPECIAL, DIRECT,
INDIRECT, OR CONSEQUENTIAL DAMAGES OR ANY DAMAGES WHATSOEVER RESULTING FROM LOSS
OF USE, DATA OR PROFITS, WHETHER IN AN ACTION OF CONTRACT, NEGLIGENCE OR OTHER
TORTIOUS ACTION, ARISING OUT OF OR IN CONNECTION WITH THE USE OR PERFORMANCE OF
THIS SOFTWARE.
*/
/*! d3-ease

Copyright 2010-2026 Mike Bostock
Copyright 2001 Robert Penner
All rights reserved.

Redistribution and use in source and binary forms, with or without modification,
are permitted provided that the following conditions are met:

* Redistributions of source code must retain the above copyright notice, this
  list of conditions and the following disclaimer.

* Redistributions in binary form must reproduce the above copyright notice,
  this list of conditions and the following disclaimer in the documentation
  and/or other materials provided with the distribution.

* Neither the name of the author nor the names of contributors may be used to
  endorse or promote products derived from this software without specific prior
  written permission.

THIS SOFTWARE IS PROVIDED BY THE COPYRIGHT HOLDERS AND CONTRIBUTORS "AS IS" AND
ANY EXPRESS OR IMPLIED WARRANTIES, INCLUDING, BUT NOT LIMITED TO, THE IMPLIED
WARRANTIES OF MERCHANTABILITY AND FITNESS FOR A PARTICULAR PURPOSE ARE
DISCLAIMED. IN NO EVENT SHALL THE COPYRIGHT OWNER OR CONTRIBUTORS BE LIABLE FOR
ANY DIRECT, INDIRECT, INCIDENTAL, SPECIAL, EXEMPLARY, OR CONSEQUENTIAL DAMAGES
(INCLUDING, BUT NOT LIMITED TO, PROCUREMENT OF SUBSTITUTE GOODS OR SERVICES;
LOSS OF USE, DATA, OR PROFITS; OR BUSINESS INTERRUPTION) HOWEVER CAUSED AND ON
ANY THEORY OF LIABILITY, WHETHER IN CONTRACT, STRICT LIABILITY, OR TORT
(INCLUDING NEGLIGENCE OR OTHERWISE) ARISING IN ANY WAY OUT OF THE USE OF THIS
SOFTWARE, EVEN IF ADVISED OF THE POSSIBILITY OF SUCH DAMAGE.
*/
